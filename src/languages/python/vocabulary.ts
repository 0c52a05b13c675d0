import { lookup, type Vocabulary } from "../language.js";

export const vocabulary: Vocabulary = {
  keywords: new Set(
    `False None True and as assert async await break case class continue def del elif else except finally for from global
     if import in is lambda match nonlocal not or pass raise return try while with yield`.split(/\s+/),
  ),
  dataStructures: lookup({
    list: "list <list> <list_comprehension>",
    dictionary: "dict defaultdict OrderedDict Counter <dictionary> <dictionary_comprehension>",
    set: "set frozenset <set> <set_comprehension>",
    tuple: "tuple namedtuple <tuple>",
    queue: "deque Queue",
    heap: "heapify heappush heappop",
    array: "array asarray ndarray zeros ones empty arange linspace",
    "data frame": "DataFrame read_csv read_excel read_parquet read_sql",
    series: "Series",
    tensor: "tensor Tensor",
  }),
  algorithms: lookup({
    sorting: "sort sorted argsort sort_values sort_index lexsort nlargest nsmallest",
    search: "bisect bisect_left bisect_right searchsorted",
    join: "merge merge_asof",
    aggregation: "groupby agg aggregate pivot_table reduce",
    "pattern matching": "match fullmatch search findall finditer sub",
    regression: "OLS ols GLM glm logit mixedlm LinearRegression LogisticRegression Ridge Lasso polyfit linregress",
    "hypothesis test": "ttest_ind ttest_rel ttest_1samp mannwhitneyu wilcoxon chi2_contingency f_oneway kruskal",
    correlation: "corr corrcoef pearsonr spearmanr",
    clustering: "KMeans DBSCAN AgglomerativeClustering linkage",
    decomposition: "PCA svd eig eigh qr cholesky fft",
    "tree ensemble": "RandomForestClassifier RandomForestRegressor GradientBoostingClassifier XGBClassifier",
    optimisation: "minimize curve_fit least_squares",
    interpolation: "interp interp1d interpolate",
    sampling: "sample choice choices shuffle permutation train_test_split",
    combinatorics: "combinations permutations product",
  }),
  dataTypes: lookup({
    str: "str <string>",
    number: "<number>",
    int: "int",
    float: "float",
    bool: "bool True False",
    bytes: "bytes",
    none: "None",
    datetime: "datetime date to_datetime timedelta",
  }),
};
