import { words } from "../../../text.js";

/** Of any version of Python 3, and what an installer or a notebook brings. */
export const STANDARD = words(`
  abc aifc annotationlib antigravity argparse array ast asynchat asyncio asyncore atexit audioop base64 bdb
  binascii binhex bisect builtins bz2 cProfile calendar cgi cgitb chunk cmath cmd code codecs codeop collections
  colorsys compileall compression concurrent configparser contextlib contextvars copy copyreg crypt csv ctypes
  curses dataclasses datetime dbm decimal difflib dis distutils doctest email encodings ensurepip enum errno
  faulthandler fcntl filecmp fileinput fnmatch formatter fractions ftplib functools gc genericpath getopt getpass
  gettext glob graphlib grp gzip hashlib heapq hmac html http idlelib imaplib imghdr imp importlib inspect io
  ipaddress itertools json keyword lib2to3 linecache locale logging lzma mailbox mailcap marshal math mimetypes
  mmap modulefinder msilib msvcrt multiprocessing netrc nis nntplib nt ntpath nturl2path numbers opcode operator
  optparse os ossaudiodev parser pathlib pdb pickle pickletools pipes pkgutil platform plistlib poplib posix
  posixpath pprint profile pstats pty pwd py_compile pyclbr pydoc pydoc_data pyexpat queue quopri random re
  readline reprlib resource rlcompleter runpy sched secrets select selectors shelve shlex shutil signal site smtpd
  smtplib sndhdr socket socketserver spwd sqlite3 sre_compile sre_constants sre_parse ssl stat statistics string
  stringprep struct subprocess sunau symbol symtable sys sysconfig syslog tabnanny tarfile telnetlib tempfile
  termios test textwrap this threading time timeit tkinter token tokenize tomllib trace traceback tracemalloc tty
  turtle turtledemo types typing unicodedata unittest urllib uu uuid venv warnings wave weakref webbrowser winreg
  winsound wsgiref xdrlib xml xmlrpc zipapp zipfile zipimport zlib zoneinfo
  pip setuptools pkg_resources IPython`);

/** Distributions that are imported by their own name, and by no other. */
export const PLAIN = words(`altair anndata arviz astropy black bokeh boto3 catboost click cython dask django duckdb
  fastapi flake8 flask folium geopandas h5py httpx ipykernel jax jinja2 joblib keras lifelines lightgbm lxml mypy
  networkx nltk numba numpy openpyxl pandas patsy pingouin plotly plotnine polars pyarrow pydantic pymc pytest
  requests rich ruff scanpy scipy seaborn shap shapely spacy sqlalchemy statsmodels sympy tensorflow torch tqdm
  transformers xarray xgboost xlrd`);

/** From a module to the distributions that supply it under another name. */
export const RENAMED = new Map(
  Object.entries({
    sklearn: "scikit-learn",
    skimage: "scikit-image",
    cv2: "opencv",
    PIL: "pillow",
    yaml: "pyyaml",
    bs4: "beautifulsoup4",
    Bio: "biopython",
    dateutil: "python-dateutil",
    dotenv: "python-dotenv",
    matplotlib: "matplotlib",
    mpl_toolkits: "matplotlib",
    pylab: "matplotlib",
  }),
);

/** What a distribution installs with it, which projects commonly leave undeclared. */
export const BROUGHT = new Map(
  Object.entries({
    pandas: "numpy python-dateutil pytz",
    scipy: "numpy",
    matplotlib: "numpy pillow python-dateutil",
    seaborn: "matplotlib numpy pandas",
    "scikit-learn": "joblib numpy scipy",
    statsmodels: "numpy pandas patsy scipy",
    geopandas: "numpy pandas shapely",
    xarray: "numpy pandas",
    tensorflow: "keras numpy",
    flask: "click jinja2",
    fastapi: "pydantic",
  }).map(([name, others]) => [name, words(others)]),
);
