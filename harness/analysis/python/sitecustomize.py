"""Python imports this as it starts. It makes two runs alike, and puts the probes among the built-ins."""

import cg_probes
import cg_setting

cg_setting.prepare()
cg_probes.install()
