import { effectsOf } from "../effects.js";

export const effects = effectsOf({
  read: `read.csv read.csv2 read.table read.delim read.delim2 read_csv read_csv2 read_tsv read_delim read_table fread
    vroom read_excel read_xlsx read_xls read.xlsx readRDS read_rds load readLines read_lines read_sav read.spss read_dta
    read.dta read_sas read_parquet read_feather fromJSON read_json st_read read_sf qread tt_load`,
  write: `write.csv write.csv2 write.table write_csv write_csv2 write_tsv write_delim write_excel_csv fwrite vroom_write
    write.xlsx write_xlsx saveRDS write_rds save save.image writeLines write_lines write_sav write_dta write_parquet
    write_feather write_json st_write write_sf qsave sink`,
  figure: "ggsave png pdf jpeg tiff bmp svg postscript cairo_pdf save_plot anim_save",
  plot: "ggplot qplot plot hist boxplot barplot pairs heatmap pheatmap plot_ly xyplot corrplot ggsurvplot",
  model: `lm glm nls gam bam gamm lmer glmer glmmTMB lme gls nlme brm stan_glm stan_lmer coxph survfit survreg glmnet
    cv.glmnet loess aov polr multinom glm.nb betareg rlm rq feols plm lm_robust ivreg svyglm geeglm clm clmm MCMCglmm
    randomForest ranger rpart xgboost gbm svm kmeans prcomp rma sem cfa arima`,
  test: `t.test wilcox.test chisq.test fisher.test kruskal.test shapiro.test cor.test prop.test binom.test ks.test
    mcnemar.test friedman.test var.test pairwise.t.test pairwise.wilcox.test anova Anova TukeyHSD`,
});
