import { keywordsOf, signaturesOf } from "../../analysis.js";

const SIDES = 'alternative:sides="two-sided"';
const NANS = 'nan_policy:missing="propagate"';
const MERGE = "right:table how:how on:keys left_on:keys right_on:keys left_index:keys right_index:keys";
const SEED = "random_state:seed=None";

/** `.name` is a method, and `library.name` a name that other libraries use for something else. */
export const signatures = signaturesOf({
  filter: { ".query": "expr:rows", ".filter": "...:rows" },
  join: {
    ".merge": MERGE,
    "pandas.merge": `left:data ${MERGE}`,
    ".join": "other:table on:keys how:how * left_on:keys right_on:keys",
  },
  grouping: {
    ".groupby": "by:groups * level:groups as_index=True sort=True dropna:missing=True",
    ".group_by": "...:groups",
  },
  missing: {
    ".dropna": '* axis:missing=0 how:missing="any" thresh:missing subset:missing=None',
    ".fillna": "value:missing * method:missing limit:missing=None",
    ".ffill .bfill": "* limit:missing=None",
    ".interpolate": 'method:missing="linear" * limit:missing=None',
    "numpy.nan_to_num": "x:data * nan:missing=0.0",
    SimpleImputer: '* strategy:missing="mean" fill_value:missing=None',
    KNNImputer: "* n_neighbors:missing=5",
  },
  model: {
    "ols wls statsmodels.logit probit mnlogit statsmodels.poisson negativebinomial quantreg rlm mixedlm .from_formula from_formula":
      "formula:formula data:sample * subset:rows weights:weights family:family groups:groups missing:missing",
    glm: "formula:formula data:sample * subset:rows family:family=Gaussian() missing:missing",
    "OLS Logit Probit MNLogit": 'endog exog * missing:missing="none"',
    WLS: 'endog exog weights:weights * missing:missing="none"',
    GLM: 'endog exog family:family=Gaussian() * missing:missing="none"',
    LinearRegression: "* fit_intercept=True",
    LogisticRegression: "* C=1.0 fit_intercept=True class_weight:weights=None max_iter=100",
    "Ridge Lasso ElasticNet": "alpha=1.0 * fit_intercept=True",
    "RandomForestClassifier RandomForestRegressor ExtraTreesClassifier ExtraTreesRegressor": `n_estimators * max_depth=None ${SEED}`,
    "DecisionTreeClassifier DecisionTreeRegressor": `* max_depth=None ${SEED}`,
    "GradientBoostingClassifier GradientBoostingRegressor": `* learning_rate=0.1 n_estimators=100 max_depth=3 ${SEED}`,
    "KNeighborsClassifier KNeighborsRegressor": "n_neighbors=5",
    "SVC SVR": '* C=1.0 kernel="rbf"',
    KMeans: `n_clusters=8 * ${SEED}`,
    PCA: "n_components=None",
    "LinearSVC SGDClassifier SGDRegressor GaussianNB MultinomialNB MLPClassifier MLPRegressor RidgeCV LassoCV XGBClassifier XGBRegressor linregress":
      "",
  },
  test: {
    "scipy.ttest_ind ttest_ind": `a b * equal_var:variances=True ${NANS} ${SIDES}`,
    "statsmodels.ttest_ind": `x1 x2 ${SIDES} usevar:variances="pooled"`,
    ttest_rel: `a b * ${NANS} ${SIDES}`,
    ttest_1samp: `a popmean * ${NANS} ${SIDES}`,
    // The default of `alternative` depends on the version of scipy.
    mannwhitneyu: `x y use_continuity:correction=True alternative:sides * ${NANS}`,
    wilcoxon: `x y zero_method="wilcox" correction:correction=False ${SIDES} * ${NANS}`,
    chi2_contingency: "observed correction:correction=True",
    fisher_exact: `table ${SIDES}`,
    "pearsonr spearmanr kendalltau ks_2samp ranksums binomtest": `* ${SIDES} ${NANS}`,
    "f_oneway kruskal shapiro levene chisquare": `* ${NANS}`,
    multipletests: 'pvals alpha:level=0.05 method:correction="hs"',
    pairwise_tukeyhsd: "endog groups alpha:level=0.05",
    anova_lm: "* typ=1",
  },
  seed: {
    "numpy.seed default_rng RandomState manual_seed tensorflow.set_seed": "seed:seed",
    "random.seed": "a:seed",
  },
  split: {
    train_test_split: `...:data test_size:split train_size:split shuffle:split=True stratify:split=None ${SEED}`,
    "KFold StratifiedKFold": `n_splits:split * shuffle:split=False ${SEED}`,
    "GroupKFold TimeSeriesSplit": "n_splits:split",
    "ShuffleSplit StratifiedShuffleSplit GroupShuffleSplit": `n_splits:split * test_size:split train_size:split ${SEED}`,
  },
  read: {
    "read_csv read_table read_fwf read_stata read_sas read_pickle":
      "filepath_or_buffer:path * na_values:missing=None keep_default_na:missing=True",
    read_excel: "io:path sheet_name=0 * na_values:missing=None",
    "read_parquet read_feather read_spss": "path:path",
    "read_json read_hdf": "path_or_buf:path",
    "loadtxt genfromtxt": "fname:path",
    "numpy.load": "file:path",
    "joblib.load geopandas.read_file": "filename:path",
    loadmat: "file_name:path",
  },
  write: {
    ".to_csv": 'path_or_buf:path sep="," * index=True header=True na_rep:missing=""',
    ".to_json .to_hdf": "path_or_buf:path",
    ".to_excel": "excel_writer:path * index=True",
    ".to_parquet .to_feather .to_pickle .to_stata .to_netcdf": "path:path",
    ".savefig savefig savetxt": "fname:path",
    "numpy.save savez savez_compressed": "file:path",
    "joblib.dump": "value:data filename:path",
    savemat: "file_name:path",
  },
  other: {
    ".mean .median .sum .std .var .min .max": "* skipna:missing=True",
    ".value_counts .nunique": "* dropna:missing=True",
    ".pivot_table": "* index:groups fill_value:missing=None dropna:missing=True",
    "cross_val_score cross_validate cross_val_predict GridSearchCV RandomizedSearchCV": "* cv:split",
    "dmatrices dmatrix": 'formula_like:formula data * NA_action:missing="drop"',
    "os.chdir": "path:path",
  },
});

export const keywords = keywordsOf(
  "random_state:seed seed:seed random_seed:seed nan_policy:missing skipna:missing formula:formula test_size:split",
);
