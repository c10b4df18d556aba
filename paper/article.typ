// The article. Every number comes from facts.json, which paper/article/article.ipynb makes.
// A sentence that states a finding is chosen by that finding, so a new run cannot leave it false.
#import "style.typ": facts, picture, rows-table
#let (data, plan, paper, settings) = (facts.tables, facts.plan, facts.reported, facts.settings)
#let margin = settings.audit.margin

// ---------- Numbers as text
#let fixed(x, digits) = {
  let text = str(int(calc.round(calc.abs(x) * calc.pow(10, digits))))
  let sign = if x < 0 and text != "0" { "−" } else { "" }
  text = "0" * calc.max(0, digits + 1 - text.len()) + text
  sign + if digits == 0 { text } else { text.slice(0, -digits) + "." + text.slice(-digits) }
}
#let count(n) = fixed(n, 0).rev().clusters().chunks(3).map(array.join).join(",").rev()
#let pct(x, digits: 1) = fixed(100 * x, digits) + "%"
#let whole = pct.with(digits: 0)
#let signed(x) = if pct(x).starts-with("−") { pct(x) } else { "+" + pct(x) }
#let span(g) = if g.gain == none { "no estimate" } else {
  signed(g.gain) + " (" + signed(g.low) + " to " + signed(g.high) + ")"
}
#let listed(words) = if words.len() == 0 { "none" } else { words.join(", ", last: " and ") }

// ---------- Reading the tables
#let select(rows, ..wanted) = rows.filter(row => wanted.named().pairs().all(((k, v)) => row.at(k) == v))
#let one(rows, ..wanted) = select(rows, ..wanted).first()
#let values(rows, key) = rows.map(row => row.at(key))
#let mean(rows, key) = values(rows, key).sum() / rows.len()
#let spread(rows, key) = {
  let centre = mean(rows, key)
  calc.sqrt(values(rows, key).map(x => calc.pow(x - centre, 2)).sum() / (rows.len() - 1))
}
#let extent(rows, key, as-text) = {
  (calc.min, calc.max).map(end => as-text(end(..values(rows, key)))).dedup().join(" to ")
}
#let claim(id) = one(data.claims, id: id)
#let ours(model, score) = mean(select(data.replication, model: model), score)
#let theirs(model, score) = one(paper.table1, model: model).at(score)
#let conditions = values(data.translation, "condition").dedup().map(c => select(data.translation, condition: c))
#let (sung, english, multilingual, _) = conditions
#let tasks = values(data.benchmark_scores, "task").dedup()
#let pooled-tasks = tasks.filter(task => task not in plan.not_pooled)
#let gain(rival, features, task: "Pooled") = one(data.benchmark_gains, rival: rival, features: features, task: task)
#let loss(task, model, features) = mean(select(data.benchmark_scores, task: task, model: model, features: features), "log_loss")
#let planted(scenario, rival) = one(data.planted, scenario: scenario, rival: facts.titles.at(rival))

// ---------- Findings as words
#let holds(id) = claim(id).finding == "better"
#let fails(id) = claim(id).verdict == "not supported"
#let answer(id, yes, no, open) = if holds(id) { yes } else if fails(id) { no } else { open }
#let versus(g, rival) = {
  if g.finding == "untestable" [cannot be tested against #rival]
  else if g.finding == "better" [beats #rival]
  else if g.finding == "worse" [is worse than #rival]
  else if g.finding == "equivalent" [is level with #rival]
  else if g.high < 0 [trails #rival]
  else if g.low > 0 [leads #rival, though perhaps by less than the margin]
  else if g.verdict == "not supported" [does not beat #rival]
  else [cannot be told apart from #rival]
}
#let replicates = holds("sfl_beats_forest") and holds("sfl_better_calibrated")
#let are-languages = mean(sung, "ami") > 0.6 and mean(english, "ami") < 0.2
#let concatenating = ("mlp_small", "logistic_concatenated")
#let contests = data.benchmark_gains.filter(g => g.rival in concatenating and g.task in pooled-tasks)
#let pooled = data.benchmark_gains.filter(g => g.rival in concatenating and g.task == "Pooled")
#let gate-wins = pooled.all(g => g.verdict == "supported")
#let gate-fails = pooled.all(g => g.verdict == "not supported")
#let wins = contests.filter(g => g.low > 0)
#let main = gain("mlp_small", "four")
#let additive-helps = gain("sfl_additive", "extended").high < 0
#let ece-cut = 1 - ours("sfl", "ece") / ours("rf_concatenated", "ece")

// ---------- Layout
#let title = "Does a gate beat concatenation? A replication of Synergistic Feature Fusion for song lyrics"
#set document(title: title, date: none)
#set page(paper: "a4", margin: (x: 2.3cm, y: 2.2cm), numbering: "1")
#set text(10.5pt)
#set par(justify: true)
#set heading(numbering: "1.1")
#show heading: set block(above: 1.4em, below: 0.8em)
#show figure: set block(above: 1.4em, below: 1.4em)
#show figure.caption: it => align(left, text(9pt, it))
#show figure.where(kind: table): set figure.caption(position: top)
#let tabled(rows, caption, ..options) = figure(rows-table(rows, size: 8.5pt, ..options), kind: table, caption: caption)
#let drawn(name, caption, ..options) = figure(picture(name, ..options), kind: image, caption: caption)
#let reply(body) = block(width: 100%, inset: (left: 8pt, y: 3pt), stroke: (left: 2pt + rgb("#0072B2")), sticky: true, strong(body))

#align(center)[
  #par(justify: false, text(17pt, weight: "bold", hyphenate: false, title))
  The sfl_lyrics project, which is independent of the paper's author
]

#pad(x: 1cm, text(10pt)[
  *Abstract.* Gameiro [1] classifies song lyrics with a Synergistic Fusion Layer (SFL), in which four
  structural features gate a sentence embedding. The paper finds it far better calibrated than a random forest, and
  concludes that gating beats concatenation. It names no corpus, so we repeated its method on
  #count(one(facts.corpora, name: "eurovision").songs) Eurovision songs, over #settings.audit.seeds seeds.
  #if replicates [Its main result replicates:] else [Its main result is not confirmed:]
  the SFL's accuracy is #pct(ours("sfl", "accuracy")), and its calibration error is #fixed(ours("sfl", "ece"), 3) against the
  forest's #fixed(ours("rf_concatenated", "ece"), 3). A standard calibration step brings the forest to
  #fixed(one(data.rivals, model: facts.titles.rf_sigmoid).ece, 3).
  #if are-languages [The clusters from which the classes are made turn out to be largely languages, and they dissolve when the same songs
    are read in English.] else [We do not find that the clusters from which the classes are made are simply languages.]
  We then tested the gate on #pooled-tasks.len() real labels: genres, decades and moods.
  #if wins.len() == 0 [On none of them is it clearly ahead of logistic regression or of a network that concatenates.]
  With the paper's features the SFL #versus(main, [a concatenating network of its own size]): its pooled gain in log loss is #span(main), at #whole(settings.audit.level) confidence.
  With #plan.extended features it #versus(gain("mlp_small", "extended"), [that network]), with a gain of #span(gain("mlp_small", "extended")).
  #if additive-helps [The layer improves when the features are also given a direct path to the output.]
])

= The paper and its claims

The paper [1] embeds each song with Sentence-BERT, reduces the embeddings with UMAP and clusters them with HDBSCAN.
The largest cluster becomes class 0, and all other songs class 1. It then predicts that class from the embedding and
four _structural features_: popularity, rhyme density, lexical diversity and the share of words that are pronouns. Its
baseline is a random forest that reads the two side by side, which is _concatenation_. Its own model makes the features into a _gate_,
a number between 0 and 1 for each dimension of the embedding, and multiplies the two:
$ p = sigma(w dot (F_"deep" dot.o sigma(F_"struct" W + b)) + c). $
With a constant gate this is logistic regression. The features reach the output only through the gate. We test these claims:

+ *Accuracy.* The SFL outperforms "a comprehensive Random Forest (RF) baseline that used feature concatenation" (abstract),
  though "the accuracy gain is marginal" (§3.1).
+ *Calibration.* It shows "vastly superior reliability and calibration" (abstract), with a calibration error
  #facts.arithmetic.ece_reduction lower and a log loss #facts.arithmetic.log_loss_ratio times lower than the forest's.
+ *The cause.* "The structural cues successfully regularize the confidence of the deep learning model" (§4).
+ *Archetypes.* The songs form "a complex semantic landscape composed of multiple lyrical archetypes", and class 0 is "the single largest, most
  homogeneous intrinsic cluster" (§2.2).
+ *Features.* "The structural cues are powerful standalone discriminators", and the pronoun ratio is "the single most important feature,
  reflecting the high predictive value of narrative style" (§3.3).
+ *Gating.* "Non-linear gating is superior to simple feature concatenation" (abstract).

= Data

The paper does not say which songs it used, so its digits cannot be regenerated. We use five public collections (@corpora), each pinned to a
commit and checked against checksums. The lyrics remain their writers' copyright, and we do not redistribute them.

#tabled(
  (("Corpus", "Source", "Songs", "In English", "With artist", "With popularity", "With rhyme"),)
    + facts.corpora.map(c => (raw(c.name), c.credit, count(c.songs), ..(c.english, c.artist, c.popularity, c.rhyme_density).map(whole))),
  words: (0, 1), columns: (auto, 1fr, auto, 1.4cm, 1.2cm, 1.8cm, 1.3cm),
)[The corpora, after cleaning. Languages are detected by a model. Rhyme can be measured only where a song has line breaks.] <corpora>

Eurovision is our main corpus. Its popularity is the percentile of a song's points within its year. We chose it because a trial run gave results
like the paper's, and because it has an English translation of its songs. It is therefore a corpus on which the paper's result can occur,
and says nothing of how often it does.

= Method

*Our choices.* The paper states its encoder (all-MiniLM-L6-v2), UMAP's #settings.umap.n_components dimensions, the layer, and that both inputs are standardised.
The rest is ours. The encoder reads the first #facts.encoder.max_tokens word pieces of a song. Rhyme density comes from the sounds that end the lines, and the
pronoun ratio counts English pronouns. A missing feature is filled with a draw from its training values. UMAP uses #settings.umap.n_neighbors neighbours, and a
cluster has at least #facts.clusters.min_cluster_size songs. We test on #whole(settings.split.test_share) of the songs, and keep near duplicates on one side. Networks are trained with Adam
until their loss stops falling on #whole(settings.split.validation_share) of the training songs. Forests have #settings.forest.trees trees and are not tuned.

*Scores.* _Log loss_ is the mean of $-ln p$, where $p$ is the probability given to the true class. _Expected calibration error_ (ECE) puts the songs into #settings.metrics.ece_bins bins by
their predicted probability, and averages the gap between that probability and the share observed. Lower is better for both.

*Rivals.* We add models that the paper lacks. Three concatenate: logistic regression, a network with one hidden layer and about as many weights as the SFL
(the _MLP_), and boosted trees, which read the embedding's leading principal components. Two are relatives of the gate: FiLM [2], in which the features scale and also shift each
dimension, and the SFL with an _additive path_, in which the features also go straight to the output. Each of these, and the SFL, gets three strengths of regularisation, and
validation songs choose among them. We also _calibrate_ the forest: a sigmoid is fitted to the votes of trees that saw neither the song nor a copy of it.

*Findings.* A _gain_ is the share by which the SFL's loss is lower than a rival's, on the same splits. Its #whole(settings.audit.level) interval has Nadeau and Bengio's
correction for overlapping training sets [3]. We compare it with a _margin_ that was fixed beforehand: #whole(margin) on Eurovision and #whole(plan.margin) on real labels. The finding is _better_ if the whole interval is
above the margin, _worse_ if it is as far below zero, _equivalent_ if it lies between the two, and otherwise _unresolved_. It is _untestable_ if the models involved do not beat
a guess from the class shares by the margin.

= Results

== Does the paper's table replicate?

#reply(if replicates [Its main result does: the SFL has a clearly lower log loss and calibration error than the forest. #if not holds("sfl_more_accurate") [Its small gain in accuracy is not confirmed.]] else [Not in full: we cannot confirm that the SFL has both a lower log loss and a lower calibration error than the forest.])

We ran the whole method, from UMAP to the scores, under #settings.audit.seeds seeds. HDBSCAN finds #extent(sung, "clusters", count) clusters, where the paper reports #paper.clusters. The largest holds
#extent(sung, "largest", whole) of the songs, where the paper reports #whole(paper.class_0_share).
#if facts.clusters.rule != "eom" [*It is not the same cluster under every seed, so the classes below come from our fallback, a split in two by k-means.*]
@table1 sets our scores beside the paper's. The SFL's ECE is #whole(calc.abs(ece-cut)) #if ece-cut > 0 [below] else [above] the forest's; the paper reports #facts.arithmetic.ece_reduction below.
Of #facts.test_songs test songs, the forest gets #fixed((1 - ours("rf_concatenated", "accuracy")) * facts.test_songs, 1) wrong on average, and the SFL #fixed((1 - ours("sfl", "accuracy")) * facts.test_songs, 1).
#answer("sfl_more_accurate", [The SFL makes clearly fewer errors.], [The SFL has no gain in accuracy.], [That is too few errors to rank them by accuracy.])

#let names = (sfl: "SFL", rf_concatenated: "Forest, concatenated", rf_lyrics_only: "Forest, lyrics only", rf_auxiliary_only: "Forest, features only")
#let shown = ("accuracy", "log_loss", "ece")
#tabled(
  (("Model", "Our accuracy", "Our log loss", "Our ECE", "Paper's accuracy", "Paper's log loss", "Paper's ECE"),)
    + names.pairs().map(((model, name)) => (
      name,
      ..shown.map(s => fixed(ours(model, s), 3) + " ± " + fixed(spread(select(data.replication, model: model), s), 3)),
      ..shown.map(s => fixed(theirs(model, s), 3)),
    )),
)[Left: Eurovision, as the mean and standard deviation over the seeds. Right: reported by the paper, on its own, unknown corpus.] <table1>

== Is the gate the cause?

#reply(if holds("gate_causes_calibration") and holds("gate_beats_linear") [It seems so: the SFL stays ahead of a calibrated forest and of a linear model.] else [
  This task does not show it: in calibration the SFL #versus(claim("gate_causes_calibration"), [a calibrated forest]), and in log loss it #versus(claim("gate_beats_linear"), [logistic regression]).
])

Forests are known to avoid probabilities near 0 and 1, because some of their trees are always wrong [4]. @reliability shows our forest before and after the usual remedy, and
@rivals has the scores. Calibration takes the forest's ECE from #fixed(one(data.rivals, model: facts.titles.rf_concatenated).ece, 3) to
#fixed(one(data.rivals, model: facts.titles.rf_sigmoid).ece, 3), beside the SFL's #fixed(one(data.rivals, model: "SFL").ece, 3). In log loss, the SFL #versus(claim("sfl_beats_calibrated_forest"), [the calibrated forest]).
If the structural features regularised the SFL, it should get worse when they are shuffled among the songs. The SFL #versus(claim("features_add_something"), [its shuffled twin]).
#let linear = claim("gate_beats_linear")
#if linear.verdict == "inconclusive" and linear.gain != none [
  The intervals are wide because the loss rests on a few songs. To know the gain over logistic regression to within #whole(margin) would take roughly
  #count(100 * calc.ceil(facts.test_songs * calc.pow((linear.high - linear.low) / 2 / margin, 2) / 100)) test songs.
]

#drawn("reliability", width: 88%)[Reliability on Eurovision's test songs. A calibrated model lies on the diagonal. Bars are 95% intervals, and are long where a bin holds few songs.] <reliability>

#let compared = ("sfl", "rf_concatenated", "rf_sigmoid", "logistic_concatenated", "logistic_embedding", "mlp_small", "sfl_shuffled", "boosted_trees")
#tabled(
  (("Model", "Accuracy", "Log loss", "ECE", "The SFL's gain in log loss"),)
    + compared.map(model => one(data.rivals, model: facts.titles.at(model))).map(r => (
      r.model, ..shown.map(s => fixed(r.at(s), 3)), if r.gain == none { "" } else { span(r) },
    )),
)[The SFL and its rivals on Eurovision: means over #settings.audit.seeds splits. Unlike in @table1, the classes are made once and the SFL is tuned.] <rivals>

== What are the clusters?

#reply(if are-languages [They are largely languages, and they dissolve when the songs are translated.] else [We cannot show that they are simply languages.])

Class 0 and "sung in English" agree for #pct(mean(sung, "same_as_english")) of the songs. A model that is told only each song's detected language has an accuracy of
#pct(one(data.language, model: "Language alone").accuracy), against the SFL's #pct(one(data.language, model: "SFL").accuracy). In log loss the SFL gains #span(claim("clusters_more_than_languages")) over that model, as a share of the loss of a guess from the class shares.

Languages could merely go along with themes, so we intervened in two ways. We replaced each song by its English translation, and we replaced the English encoder by a multilingual one [5].
@maps and @translation show the result. We measure how far the clusters follow the language sung by _adjusted mutual information_ (AMI), which is 1 for perfect agreement and 0 for
chance. It is #fixed(mean(sung, "ami"), 2) as sung, #fixed(mean(english, "ami"), 2) in English, and #fixed(mean(multilingual, "ami"), 2) with the multilingual encoder. In English, #whole(mean(english, "noise")) of the songs are in no cluster on average, against
#whole(mean(sung, "noise")) as sung.

#drawn("maps")[The same songs in two dimensions of UMAP, coloured by the language in which they were sung.] <maps>

#tabled(
  (("Songs and encoder", "Clusters", "Largest cluster", "Noise", "AMI with language", "Kappa between seeds"),)
    + conditions.map(c => (
      c.first().condition, extent(c, "clusters", count), extent(c, "largest", whole), extent(c, "noise", whole),
      ..("ami", "kappa").map(key => extent(c, key, x => fixed(x, 2))),
    )),
)[HDBSCAN's clusters: the range over the seeds. Cohen's kappa is 1 if the next seed finds the same largest cluster, and 0 if they agree only by chance.] <translation>

#answer("many_archetypes", [As sung, the songs do form many clusters that recur between seeds.], [As sung, the songs do not form many clusters that recur between seeds.], [We cannot say whether the songs, as sung, form many clusters that recur between seeds.])
#answer("many_archetypes_within_language", [So do the songs in the largest language alone.], [The songs in the largest language alone do not.], [For the songs in the largest language alone, the seeds disagree too much for a verdict.])
#answer("class_0_most_homogeneous", [Class 0 is the most homogeneous cluster], [Class 0 is not the most homogeneous cluster], [We cannot say whether class 0 is the most homogeneous cluster]), taking homogeneity as the mean similarity of two of its songs.

== What do the structural features measure?

#let only-language = {
  let (all, within) = (claim("features_discriminate"), claim("features_discriminate_within_language"))
  all.finding == "better" and within.gain != none and within.high < all.low / 4
}
#reply(if only-language [They separate the classes well, as the paper says, but mostly by detecting the language.] else {
  answer("features_discriminate", [They separate the classes by themselves.], [They do not separate the classes by themselves.], [We cannot say whether they separate the classes by themselves.])
})

A calibrated forest on the features alone gains #span(claim("features_discriminate")) over a guess from the class shares.
#answer("pronoun_ratio_leads", [As the paper says, the pronoun ratio matters most.], [The pronoun ratio does not matter most.], [We cannot say which feature matters most.])
But our pronoun ratio counts English pronouns, so it is near zero for a song in another language. We therefore repeated the study on the songs in the largest language, clustered anew (by k-means, where
HDBSCAN finds no steady dominant cluster). There the same forest gains #span(claim("features_discriminate_within_language")).
#answer("pronoun_ratio_leads_within_language", [The pronoun ratio is the leading feature there too, which is in the paper's favour.], [The pronoun ratio does not lead there.], [We cannot say which feature leads there.]) @claims collects all findings on Eurovision.

#tabled(
  (("Claim", "Made in", "Finding", "Gain"),)
    + data.claims.map(c => (c.claim, if c.section == none { "our control" } else { "§" + c.section }, c.finding, if c.gain == none { "" } else { span(c) })),
  words: (0, 1, 2),
)[The claims on Eurovision. _Better_ supports a claim. The first eight gains compare the SFL with a rival; `tables/claims.csv` says what each row measures.] <claims>

== Does gating ever beat concatenation?

#reply(if gate-wins [Yes: pooled over real labels, the SFL beats both logistic regression and the MLP.]
  else if gate-fails [Not on these labels: pooled, the SFL beats neither logistic regression nor the MLP, with either set of features.]
  else [#if wins.len() == 0 [On no label does it clearly beat logistic regression or the MLP.] else [Not consistently.]
    Pooled, with the paper's features, the SFL #versus(main, [the MLP]), and the interval of its gain ends below #whole(calc.ceil(100 * main.high) / 100).
    With the extended features it #versus(gain("mlp_small", "extended"), [the MLP]).])

The paper's classes are made from the embedding, so the features have little to add to it. A fair test needs labels from outside the text. We fixed #pooled-tasks.len() such labels, the rivals and the margin before
running any of them (@losses). Each is cross-validated in #plan.folds folds, with artists kept apart where they are known and without classes of fewer than #plan.least_songs songs. Every model is run with the paper's four
features and with an extended set of #plan.extended. The pooled gain is the mean over the labels, and its interval treats them as a sample of possible labels.

#let columns = ("prior", "logistic_embedding", "sfl", ..plan.opponents)
#tabled(
  (("Label", "Songs", "Classes", "Class shares", "Logistic, text only", "SFL", "Logistic", "MLP", "Boosted trees", "FiLM", "Additive SFL"),)
    + tasks.map(task => {
      let (about, losses) = (one(data.benchmark_scores, task: task), columns.map(model => loss(task, model, "four")))
      (task, count(about.songs), str(about.classes), ..losses.map(x => if x == calc.min(..losses) { strong(fixed(x, 3)) } else { fixed(x, 3) }))
    }),
  columns: (auto, auto, auto, 1.3cm, 1.6cm, auto, auto, auto, 1.5cm, auto, 1.55cm),
)[Log loss with the paper's four features; the lowest in each row is bold. Billboard's genre comes from a fixed rule over its artists' tags, and Eurovision is read in English.
  Billboard's era (before 1990 or since) had been looked at earlier, and is not pooled.] <losses>

@benchmark shows every comparison, and @pooled the pooled gains. Of the #contests.len() comparisons with logistic regression or the MLP, the SFL's interval lies wholly above zero in
#wins.len() and wholly below in #contests.filter(g => g.high < 0).len(). With the four features, pooled, the SFL #versus(gain("logistic_concatenated", "four"), [logistic regression]), and it #versus(gain("boosted_trees", "four"), [boosted trees]).
#let beaten = values(select(data.benchmark_gains, rival: "boosted_trees", features: "four", finding: "better"), "task").filter(task => task in pooled-tasks)
#if beaten.len() > 0 [
  It beats the trees by more than the margin on #listed(beaten).
  #if beaten.all(task => loss(task, "logistic_embedding", "four") < loss(task, "boosted_trees", "four")) [There, logistic regression on the embedding alone is also ahead of them, so that is no evidence for the gate.]
]
#if main.finding == "unresolved" [
  A small gain or loss against the MLP remains possible. Labels differ so much that it would take about
  #count(calc.pow(2 * spread(select(contests, rival: "mlp_small", features: "four"), "gain") / (plan.margin / 2), 2)) of them, of this size, to know the pooled gain to within half the margin.
]

#drawn("benchmark")[The SFL's gain in log loss over each rival. Left of zero, the rival is better. The grey band is the margin.] <benchmark>

#tabled(
  (("Rival", "Gain with four features", "Finding", "Gain with extended features", "Finding"),)
    + plan.opponents.map(rival => (facts.titles.at(rival), ..("four", "extended").map(f => gain(rival, f)).map(g => (span(g), g.finding)).flatten())),
  words: (0, 2, 4),
)[The SFL's gain, pooled over the #pooled-tasks.len() labels.] <pooled>

== Would we have seen a real gain?

#let (strongest, strongest-mlp) = concatenating.rev().map(rival => planted("Text + interaction 4", rival))
#reply[#if strongest.finding == "better" [Yes.] else [Perhaps not.] Where a feature strongly changes what the text means, the SFL #versus(strongest, [logistic regression]) and #versus(strongest-mlp, [the MLP]).]

For this control we gave Billboard's songs *synthetic* classes. A song is of class 1 with probability $sigma(a t_1 + b f + c t_2 f)$, where $t_1$ and $t_2$ are two random directions of its embedding and $f$ is
its rank in pronoun ratio. The last term is an _interaction_, which a gate can express and a linear model cannot. @planted shows the gains as $c$ grows.
#let ahead = select(data.planted, rival: facts.titles.mlp_small).filter(g => "interaction" in g.scenario and g.low > 0)
#if ahead.len() > 0 [The gate can lead the MLP too: for $c$ = #listed(ahead.map(g => g.scenario.split().last())) its interval lies above zero.] When the feature acts alone, with no interaction, the SFL
#versus(planted("Feature only", "logistic_concatenated"), [logistic regression]), with a gain of #span(planted("Feature only", "logistic_concatenated")).

#drawn("planted", width: 92%)[The SFL's gain on synthetic classes, which are drawn anew for each seed. A row's name says which terms are present, and its number is $c$.] <planted>

== How should the layer be changed?

#reply(if additive-helps [Give the features a direct path to the output. #if gain("sfl_additive", "four").finding == "equivalent" [With the paper's four features that changes little, but with richer ones it helps.]] else [Our labels do not show that a direct path from the features to the output improves it.])

A gate can only scale the embedding, which is centred on zero. So it has no simple way to say that a wordy song is likelier to be hip hop, whatever it is about. The additive path says that with one more weight for each feature and class.
Pooled, the SFL's gain over its additive variant is #span(gain("sfl_additive", "four")) with the four features, and #span(gain("sfl_additive", "extended")) with the extended set. On Billboard's era, with the four features, its gain
is #span(gain("sfl_additive", "four", task: "Billboard era")) against the additive variant and #span(gain("film", "four", task: "Billboard era")) against FiLM.
#let cells = select(data.benchmark_gains, rival: "sfl_additive").filter(g => g.task in pooled-tasks)
The additive variant has the lower mean loss in #cells.filter(g => g.gain < 0).len() of the #cells.len() pairs of a label and a set of features. The setting `study.fusion=sfl_additive` puts it in the SFL's place.

== Did our shortcut weaken the forests?

#let rounded = values(data.rounding, "task").dedup().map(task => {
  let (usual, exact, reseeded) = ("usual", "exact", "reseeded").map(v => select(data.rounding, task: task, variant: v))
  (task: task, usual: mean(usual, "log_loss"), exact: mean(exact, "log_loss"), reseeded: mean(reseeded, "log_loss"), noise: spread(usual, "log_loss"))
})
#reply(if rounded.all(r => calc.abs(r.usual - r.exact) < r.noise / 3) [No: its effect is far inside the noise between splits.] else [Its effect is not negligible beside the noise between splits.])

For speed, our forests see the embedding rounded to 1/#settings.forest.steps of a standard deviation.
#for r in rounded [
  On #r.task, the forest's mean log loss is #fixed(r.usual, 4) with rounding, #fixed(r.exact, 4) without, and #fixed(r.reseeded, 4) with rounding and other random trees; the standard deviation between splits is #fixed(r.noise, 4).
]


= Discussion

#if replicates [The paper's measurements are credible: an independent implementation, on other songs, finds the same pattern. The SFL is a small model, and on such a task it gives much better probabilities than an uncalibrated forest.] else [On our corpus the paper's pattern does not fully reappear.]
The paper's comparison, however, changes two things at once: a gate for concatenation, and a network trained on log loss for a forest that is not.
#if gate-fails [When we change only the first, the advantage is not there.] else if gate-wins [When we change only the first, an advantage remains.] else [When we change only the first, we find no consistent advantage.]
#if strongest.finding == "better" and not gate-wins [A gate can help where a feature changes the meaning of the text, as the synthetic classes show. Our real labels show no clear sign of that.]

#if are-languages and only-language [
  *An inference about the paper's corpus.* It reports clean clusters with little noise, one that holds half of the songs, an accuracy near 99%, and a pronoun ratio that predicts the class. On Eurovision, language largely accounts for all of these. We
  infer that the paper's corpus probably held several languages and that its class 0 was English. We have not seen that corpus, and cannot confirm this. Counting the languages in its clusters would settle it.
]

*A note on its numbers.* The paper's confusion matrix, with #count(paper.confusion.tn) true negatives, does not quite give the accuracy in its table. With #facts.arithmetic.best, the accuracy, the Matthews correlation and the class share all agree. A plot's default
format would show that count as 1e+04, so this is most likely a slip in reading a figure, and changes no conclusion.

= Limits

- The paper gives no corpus, code, feature formulas or training settings. Ours are one reasonable reading.
- Eurovision is small: the paper has #count(paper.confusion.values().sum() / facts.test_songs) times as many test songs. A gate might also gain more from more training songs than any of our corpora has.
- The paper's encoder and our pronoun ratio are made for English, so they are weak on the Brazilian and Vietnamese labels. Those and MusicMood also lack popularity (@corpora).
- The margins were fixed before the runs. That the clusters and the features mostly reflect language is a reading that we made afterwards, from the translation and from the fall within one language. The two claims of ours that would test it formally are unresolved.
- Two pairs of labels share their songs, so the pooled intervals may be somewhat too narrow. No interval is adjusted for the number of comparisons.
- On the real labels every model gets the same amount of tuning, but only a little: three settings each.
- Translation changes more than language: it loses rhyme and adds a translator's style. The multilingual encoder leaves the text alone, but is another model and reads less of each song.

= Compute

#let minutes(..names) = names.pos().map(name => values(data.at(name), "cpu_seconds").sum()).sum() / 60
`make article` regenerates this article and the tables beside it. Each job records its processor time when it is first computed. On one #facts.processor processor with no GPU, they took
#count(minutes("replication", "translation", "audit_scores", "rounding", "benchmark_scores")) CPU-minutes in all, of which the benchmark took #count(minutes("benchmark_scores")). That leaves out embedding the songs (in #facts.encoder.precision) and the controls' few further runs of UMAP.

#heading(numbering: none)[References]

#set text(9.5pt)
#set par(justify: false)
#set enum(numbering: "[1]")
+ M. Gameiro. Synergistic Feature Fusion for Latent Lyrical Classification: A Gated Deep Learning Architecture. arXiv:2511.11673, 2025.
+ E. Perez, F. Strub, H. de Vries, V. Dumoulin and A. Courville. FiLM: Visual Reasoning with a General Conditioning Layer. arXiv:1709.07871, 2017.
+ The R package MachineShop, manual page "Paired t-Tests for Model Comparisons", which states the correction of Nadeau and Bengio (2003). search.r-project.org/CRAN/refmans/MachineShop/html/t.test.html
+ scikit-learn 0.21, example "Comparison of Calibration of Classifiers". scikit-learn.org/0.21/auto_examples/calibration/plot_compare_calibration.html
+ The model sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, on the Hugging Face Hub.
