import { effectsOf } from "../effects.js";

export const effects = effectsOf({
  read: `read_csv read_table read_excel read_parquet read_feather read_json read_pickle read_stata read_sas read_spss
    read_hdf read_fwf read_file scan_csv scan_parquet loadtxt genfromtxt loadmat open_dataset`,
  write: `to_csv to_excel to_parquet to_feather to_json to_pickle to_stata to_hdf to_netcdf to_file write_csv
    write_parquet savetxt savez savemat`,
  figure: "savefig write_image write_html",
  plot: `plot scatter hist bar barh boxplot violinplot heatmap imshow errorbar lineplot scatterplot histplot barplot
    countplot regplot lmplot pairplot catplot relplot displot kdeplot`,
  model: "fit fit_regularized fit_predict ols glm logit probit mixedlm OLS GLM Logit polyfit curve_fit linregress",
  test: `ttest_ind ttest_rel ttest_1samp mannwhitneyu wilcoxon chi2_contingency chisquare fisher_exact f_oneway kruskal
    pearsonr spearmanr kendalltau shapiro ks_2samp anova_lm pairwise_tukeyhsd multipletests`,
});
