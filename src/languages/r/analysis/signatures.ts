import { keywordsOf, signaturesOf } from "../../analysis.js";

const SIDES = 'alternative:sides="two.sided"';
const LEVEL = "conf.level:level=0.95";
const FIT = "subset:rows weights:weights na.action:missing";

export const signatures = signaturesOf({
  filter: {
    filter: ".data:data ...:rows",
    subset: "x:data subset:rows select",
  },
  join: {
    "left_join right_join inner_join full_join semi_join anti_join": "x:data y:table by:keys",
    cross_join: "x:data y:table",
    merge: "x:data y:table by:keys * by.x:keys by.y:keys all:how all.x:how all.y:how",
  },
  grouping: { group_by: ".data:data ...:groups" },
  missing: {
    "na.omit na.exclude": "object:data",
    drop_na: "data:data ...:missing",
    replace_na: "data:data replace:missing",
    na_if: "x:data y:missing",
    "nafill setnafill": 'x:data type:missing="const" fill:missing=NA',
  },
  model: {
    lm: `formula:formula data:sample ${FIT}`,
    glm: "formula:formula family:family=gaussian data:sample weights:weights subset:rows na.action:missing",
    "gam bam": `formula:formula family:family=gaussian data:sample * ${FIT}`,
    lmer: `formula:formula data:sample REML=TRUE * ${FIT}`,
    "glmer glmmTMB brm": `formula:formula data:sample family:family=gaussian * ${FIT}`,
    "stan_glm geeglm": `formula:formula family:family=gaussian data:sample * ${FIT}`,
    svyglm: "formula:formula design:sample subset:rows family:family=gaussian",
    lme: `fixed:formula data:sample random * method="REML" ${FIT}`,
    gls: `model:formula data:sample * method="REML" ${FIT}`,
    "aov coxph survfit survreg glm.nb glmer.nb polr multinom betareg rlm plm lm_robust stan_lmer clm clmm loess rpart ranger": `formula:formula data:sample * ${FIT}`,
    "feols feglm": "fml:formula data:sample * subset:rows weights:weights family:family",
    "glmnet cv.glmnet": 'x y * family:family="gaussian" alpha=1 weights:weights',
    nls: `formula data:sample start * ${FIT}`,
    kmeans: "x:sample centers iter.max=10 nstart=1",
    prcomp: "x:sample * center=TRUE scale.=FALSE",
  },
  test: {
    "t.test": `x y * ${SIDES} mu=0 paired:pairing=FALSE var.equal:variances=FALSE ${LEVEL} subset:rows`,
    "wilcox.test": `x y * ${SIDES} mu=0 paired:pairing=FALSE correct:correction=TRUE ${LEVEL} subset:rows`,
    "cor.test": `x y * ${SIDES} method="pearson" ${LEVEL}`,
    "chisq.test mcnemar.test": "x y correct:correction=TRUE",
    "fisher.test var.test": `x y * ${SIDES} ${LEVEL}`,
    "ks.test": `x y * ${SIDES}`,
    "prop.test": `x n p ${SIDES} ${LEVEL} correct:correction=TRUE`,
    "binom.test": `x n p=0.5 ${SIDES} ${LEVEL}`,
    "pairwise.t.test pairwise.wilcox.test": `x g p.adjust.method:correction="holm" * paired:pairing=FALSE ${SIDES}`,
    "oneway.test": "formula:formula data * var.equal:variances=FALSE",
    "p.adjust": 'p method:correction="holm"',
    TukeyHSD: `x * ${LEVEL}`,
    Anova: 'mod * type="II"',
    "kruskal.test shapiro.test friedman.test anova": "",
  },
  seed: { "set.seed": "seed:seed" },
  split: {
    initial_split: "data:data prop:split=3/4 strata:split=NULL",
    vfold_cv: "data:data v:split=10 repeats:split=1 strata:split=NULL",
    createDataPartition: "y:data times:split=1 p:split=0.5",
    createFolds: "y:data k:split=10",
    "sample.split": "Y:data SplitRatio:split=2/3",
  },
  read: {
    "read.csv read.csv2 read.delim read.delim2": 'file:path header=TRUE * na.strings:missing="NA"',
    "read.table": 'file:path * na.strings:missing="NA"',
    "read_csv read_csv2 read_tsv read_delim read_table vroom": "file:path * na:missing",
    "readRDS read_rds load read_lines read_sav read.spss read_dta read.dta read_parquet read_feather qread":
      "file:path",
    fread: "input:path * file:path na.strings:missing",
    "read_excel read_xlsx read_xls": 'path:path sheet * na:missing=""',
    "read.xlsx": "xlsxFile:path * file:path",
    read_sas: "data_file:path",
    read_json: "path:path",
    readLines: "con:path",
    "st_read read_sf": "dsn:path",
  },
  write: {
    "write.csv write.csv2 write.table": 'x:data file:path * row.names=TRUE na:missing="NA"',
    "write_csv write_csv2 write_tsv write_delim write_excel_csv vroom_write write_rds write_lines":
      "x:data file:path * path:path na:missing",
    "fwrite write.xlsx qsave": "x:data file:path",
    "write_xlsx write_json": "x:data path:path",
    "write_sav write_dta": "data:data path:path",
    "write_parquet write_feather": "x:data sink:path",
    "st_write write_sf": "obj:data dsn:path",
    saveRDS: "object:data file:path",
    save: "...:data file:path",
    "save.image pdf postscript": "file:path",
    "ggsave png jpeg tiff bmp svg cairo_pdf": "filename:path * file:path",
  },
  other: {
    "mean median sd var quantile weighted.mean IQR mad rowMeans rowSums colMeans colSums": "x * na.rm:missing=FALSE",
    "sum prod min max range any all pmin pmax": "... na.rm:missing=FALSE",
    "cor cov": 'x y use:missing="everything" method="pearson"',
    table: '... useNA:missing="no"',
    aggregate: "* by:groups",
    tapply: "X INDEX:groups FUN",
    ddply: ".data:data .variables:groups",
    sample: "x size replace=FALSE prob",
    rnorm: "n mean=0 sd=1",
    runif: "n min=0 max=1",
    confint: "object parm level:level=0.95",
    setwd: "dir:path",
    source: "file:path",
  },
});

export const keywords = keywordsOf(
  "na.rm:missing na.action:missing .by:groups seed:seed formula:formula conf.level:level p.adjust.method:correction",
);
