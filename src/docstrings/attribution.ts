// What shows that a sentence speaks of something other than this code.

const TOOLS =
  "R|base R|Python|Julia|SAS|Stata|SPSS|MATLAB|Excel|[Nn]um[Pp]y|[Ss]ci[Pp]y|[Pp]andas|sklearn|[Ss]cikit-\\w+|statsmodels|[Mm]atplotlib|seaborn|ggplot2?|dplyr|Seurat|[Ss]canpy|(?:Py)?[Tt]orch|[Tt]ensor[Ff]low|[Kk]eras";

/** Another function, library or program. */
export const OTHER_CODE = new RegExp(
  String.raw`\b(?:${TOOLS})\b|\w\(\)|\w::\w|\b(?:np|pd|sp|sm|plt|sns|tf)\.\w|\\link\b|:(?:func|meth|class):|\b(?:upstream|library|package|backend|underlying|original|paper)\b`,
);

/** Someone's: "NumPy's", "`sd()`'s", "pandas'". */
export const POSSESSIVE = /(?<!\b(?:[Ii]t|[Tt]hat|[Ll]et))[\w)`}\]]['’]s\b|[a-z]s['’] |\b(?:whose|their)\b/;

export const CONTRAST =
  /\b(?:unlike|whereas|while|although|though|compared?|contrast|differs?|as in|like|matche?s?|same as|follow(?:s|ing))\b/i;

export const THE_PAST =
  /\b(?:was|were|had|did|used to|previous(?:ly)?|former(?:ly)?|originally|earlier|old|instead|version\w*|deprecated|prior to|will (?:change|become)|future)\b/i;
