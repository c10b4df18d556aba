#import "style.typ": *
#show: report.with("Gated fusion for lyrics: an audit of the claims")
#let (tables, sums, audit) = (facts.tables, facts.arithmetic, facts.settings.audit)
#let shades = ("supported": "#d5ebf7", "not supported": "#fbdfc9", "inconclusive": "#eeeeee")

#let against-logistic = [The gain is against logistic regression.]
// Tables and figures get letters, since the text also speaks of the paper's numbered ones.
#let numbered(kind) = [#counter(kind).step()#kind #context counter(kind).display("A")]

// A table or a figure of the audit, or the reason why it was skipped. One that may be has a `title`.
#let evidence(name, notebook, about, title: none, drawn: false, width: 86%, ..options) = together(
  if type(tables.at(name)) == str { emph[#title. #tables.at(name)] } else {
    if drawn { picture(name, width: width) } else { rows-table(tables.at(name), size: 8.5pt, ..options) }
    caption(numbered(if drawn { "Figure" } else { "Table" }), about, notebook: "audit/" + notebook)
  },
)

_Synergistic Feature Fusion for Latent Lyrical Classification_ (arXiv:2511.11673) says that gating an
embedding by structural features (the SFL) beats concatenating them, and makes a model well
calibrated. We tested each claim against the controls that it left out. *The paper's own corpus is
unknown, so these verdicts hold only for ours.* The features here are #facts.side_features. #facts.target

#{
  set par(justify: false)
  set text(9pt)
  table(
    columns: (1fr, auto, auto, 4.2cm),
    align: left + horizon,
    stroke: (x: none, y: 0.4pt + luma(200)),
    inset: (x: 4pt, y: 3.4pt),
    table.header([*Claim*, and what was measured], [*Verdict*], [*Finding*], [*Gain* (#facts.level interval)]),
    ..facts.claims.map(c => (
      [#c.claim #if c.section != none [(§#c.section)] \ #text(7pt, luma(80), c.measure)],
      if c.skipped != none [not tested] else {
        table.cell(fill: rgb(shades.at(c.verdict)), strong(c.verdict))
      },
      c.finding,
      text(8pt, c.text),
    )).flatten(),
  )
}

#text(9.5pt)[*How to read this.* A claim with a section number is the paper's; the others are our controls. A gain of
+50% halves a loss, and one below zero raises it. The finding is _better_ if the whole interval lies above the
margin of #facts.margin, _worse_ if it lies as far below zero, _equivalent_ if it lies between the two, and otherwise
_unresolved_. A claim is _supported_ if the finding is _better_, _not supported_ if the whole interval is below the margin,
and otherwise _inconclusive_. Intervals rest on #audit.seeds shared splits with about #facts.test_songs test songs each, and allow for their overlap.]

#pagebreak(weak: true)

= Is it the gate?

Every network, linear model and boosted model gets three candidate settings, and validation songs choose
among them. Our forests are not tuned; the paper does not say whether its own were. All models share
each split, and their probabilities are clipped alike, at #facts.settings.metrics.clip. Gains are relative and paired by
split, with Nadeau and Bengio's correction. If the gate is the cause, the SFL should beat the linear
models, the MLPs, and itself with the gate's input shuffled. MLPs are networks with one hidden layer on the
concatenation, FiLM is a gate that also shifts, and the side features are the structural ones.

#evidence("gate", "1_gate", words: (0,))[Means over the splits. The gain is in log loss.]
#evidence("gate", "1_gate", drawn: true)[The same gains. An interval wholly right of the dashed line
  supports the SFL. An interval too long for the axis ends in an arrow.]

= Is it calibration that any model can get?

The paper reports an ECE #sums.ece_reduction below the forest's. A forest's votes are timid, and the usual cure
is a sigmoid or an isotonic curve, here fitted to the votes of trees that saw neither the song nor a copy of it. The last
two rows show how much of the reduction is left after that.

#evidence("calibration", "2_calibration")[Means over the splits. The gain is in ECE.]

= Is ECE measuring anything?

ECE is never zero on a finite test set. The floor is what a model's own probabilities would score if they
were exactly right. Models near their floors cannot be ranked by ECE.

#evidence("ece_variants", "3_ece")[Means over the splits.]
#evidence("ece_variants", "3_ece", drawn: true)[The same values, on a logarithmic axis.]

= #if facts.has_label [Are the classes languages?] else [What are the clusters?]

A model can reach a high score by telling languages apart. So the SFL is set beside a model that knows only
each song's language, and the study is repeated within one language.

#if facts.profiles != none {
  clusters-table()
  caption(numbered("Table"))[The largest clusters. Similarity is the mean cosine between two songs: the
    measure of homogeneity. Other scripts are transliterated.]
}
#evidence("language", "4_clusters")[If language alone comes near the SFL, the classes are languages.]
#evidence("within_language", "4_clusters", title: "The study within one language")[Log losses within the
  largest language, on at most #facts.sample songs.
  #if not facts.has_label [They are clustered anew, so the classes are not those above.]
  #against-logistic]
#evidence("stability", "4_clusters", title: "Clustering again", words: (2,))[At most #facts.sample songs,
  clustered again with half, once and twice the least cluster size. "Same class" and the adjusted Rand index
  compare with the study's own clusters; "same as language" is how often class 0's main language gives the class.]

= Does anything leak?

A leak shows as a log loss that rises when the split is stricter.
#if not facts.has_label [
  The paper also clusters before it splits. The rows on a sample compare that with clustering the training
  songs alone, when a test song takes the label of its nearest neighbours. Those labels are made differently,
  and so are not equally hard. Those two rows rest on #facts.umap_seeds seeds.
]

#evidence("leakage", "5_leakage")[Log losses. #against-logistic]

= Which feature matters?

The first panel shows impurity importance, from training rows, as the paper's Figure 3 does. The others show how far the log
loss of test songs rises when one feature is shuffled among them. The verdicts use the forest on the
features alone, where the embedding cannot stand in for them.

#evidence("importance", "6_importance", drawn: true, width: 100%)[Lines are #facts.level intervals. Each
  panel has its own scale.
  #if type(tables.within_language) != str and not facts.has_label [The largest language has its own classes,
    so compare bars of one colour.]]

= When does gating help?

These targets are *synthetic*, planted on the corpus's own embeddings and features. Where a feature
truly changes what the text means, a gate should beat a linear model. If it does, a missing gain above
is not the audit's blindness. A song is of class 1 with probability $sigma(a t_1 + b f + c t_2 f)$, for two
random directions $t_1$ and $t_2$ of its embedding and the rank $f$ of its #facts.planted_feature. Each seed draws new classes, so these intervals need no correction for overlap. The number in
a row's name is $c$. With no additive path, the SFL is ill suited to a feature that acts alone.

#evidence("planted", "7_gating", title: "Planted targets", drawn: true, width: 100%)[The SFL's gain on synthetic
  targets, over each model that concatenates. `tables/planted.csv` has the log losses.]
#evidence("learning", "7_gating", drawn: true)[The corpus's own classes, not planted ones, with fewer training
  songs. Bars are #facts.level intervals, cut at the axes.]

= The paper's own arithmetic

All numbers in this section are reported by the paper, or follow from those.

#together[
  #rows-table(sums.table)
  #caption(numbered("Table"))[The SFL's scores as the paper states them, and as they follow from its confusion
    matrix with two counts of true negatives. The last column is the share of songs in class 0.]
]

Its printed confusion matrix does not quite give its Table 1. With #sums.best true negatives all three figures
agree, and a plot's default format would show that count as 1e+04. Its #sums.ece_reduction lower ECE and
#sums.log_loss_ratio times lower log loss do follow from the table. But the four features make its forest's log loss
slightly worse (#sums.log_loss.with against #sums.log_loss.without). Its forest on those features alone has a better ECE than the
full one (#sums.ece.auxiliary against #sums.ece.full) with about #sums.error_ratio times the errors, so ECE alone ranks nothing. And an
AUC of 1.00 beside #sums.errors errors is a rounding.

= The corpus

#facts.summary

#if facts.credits.len() > 0 [Sources: #facts.credits.join(" ")]

= Limits

- The paper gives no corpus, code, feature formulas or training settings. Ours are reasonable readings,
  and another corpus may give other verdicts. What its class 0 was cannot be known from here.
#if not facts.has_label [
  - Cluster labels are made from the embedding that the models read. Where that makes the task nearly
    separable, log loss rests on a few songs and intervals are wide. `--label` audits a real label.
  - The target is made once. Intervals cover the splits and the training, not the clustering.
]
- Intervals are not adjusted for the number of claims.
- Languages are detected by a model, which errs on short, mixed and romanised lyrics.
#for line in facts.skipped [- #line]

= Settings

These are the settings of the audit and its models. `manifest.json` has all the others.

#settings-table()
