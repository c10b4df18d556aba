#import "style.typ": *
#show: report.with("Gated fusion for lyrics: a replication")
#let (language, clusters, settings) = (facts.language, facts.clusters, facts.settings)
#let network = facts.network
#let score(row, column) = facts.table.at(row).at(column)

#if not facts.steady [
  *HDBSCAN finds no steady dominant cluster in these songs, so the paper's target does not exist here.* Under
  three seeds its largest cluster holds #facts.check_shares.join(", ", last: " and ") of the songs, and the
  targets agree at a kappa of #facts.kappa (1 is full agreement, and 0 is chance). A steady one would hold
  #calc.round(100 * settings.target.lowest_share)% to #calc.round(100 * settings.target.highest_share)%,
  with a kappa of at least #settings.target.min_kappa.
  #if facts.rule == "two_means" [
    The scores below are for *our fallback*: a split of the embeddings in two by k-means, which is the same
    for every seed. A plane divides its classes, so it can test calibration but not whether a gate helps.
  ] else [The rule #facts.rule was asked for, so another seed may give another task.]
]

This report repeats the method of _Synergistic Feature Fusion for Latent Lyrical Classification_
(arXiv:2511.11673). That paper names no corpus and few settings, so its digits cannot be regenerated;
only its pattern can be looked for. It claims that a gated network, the Synergistic Fusion Layer (SFL), gives
better probabilities than a random forest. Here the network (#network.title) has accuracy #score(1, 1),
log loss #score(1, 5) and expected calibration error (ECE) #score(1, 6). The forest on the same inputs
has #score(2, 1), #score(2, 5) and #score(2, 6).

#if facts.is_language [*Class 0 is, in effect, a language.*] else [*Class 0 and language.*]
The main language of class 0 is "#language.language": #language.in_class_0 of its songs are in it, against
#language.in_class_1 of class 1. Guessing the class from the language alone is right for #language.agreement of
the songs, where always guessing the larger class is right for #language.majority.
#if facts.is_language [High scores below therefore show mostly that a model can tell languages apart.]
The classes are also made from the very embeddings that the models read. One split, with no
controls, cannot say why one model beats another: `sfl-lyrics audit` tests that.

= Results

The first table is ours and the second is the paper's. They are of different songs, so compare the order
of the models and not the digits. Higher is better in the first three columns, and lower in the last three.

#together[
  #rows-table(facts.table)
  #caption("Table 1", facts.caption, notebook: "table1")
]
#together[
  #rows-table(facts.reported)
  #caption("Reported by the paper")[Its Table 1, on its own, unknown corpus.]
]

= The corpus

#facts.summary

#if facts.credits.len() > 0 [Sources: #facts.credits.join(" ")]

The #facts.songs usable songs form #facts.groups groups, each a song with its near duplicates. Languages
are as detected by fastText.

= The method

*Features.* Lyrics are cleaned of scraper junk and section headers. The encoder #facts.encoder.name
(revision #raw(facts.encoder.revision.slice(0, 12)), in #facts.encoder.precision) turns
#if facts.encoder.max_tokens != none [the first #facts.encoder.max_tokens word pieces of] each song into
an embedding of #facts.width numbers. These structural features go with it. The models get both blocks
standardised on the training rows.

#together(rows-table(facts.features, words: (0, 1)))

*Target.* UMAP reduces the unit-length embeddings of #clusters.clustered distinct texts to
#settings.umap.n_components dimensions, and HDBSCAN looks there for clusters of at least
#clusters.min_cluster_size songs.
#if clusters.assigned != "0" [Another #clusters.assigned take the label of their nearest neighbours.]
#if facts.steady [Three seeds agree on the largest cluster, at a kappa of #facts.kappa.]
#facts.target Class 1 is everything else.

*Models.* The network is "#network.title". #network.description One sigmoid unit reads the result.
#if network.gate != "" [
  This is the gate as it ran, with `deep` for the embedding and `side` for the features:
  #pad(left: 2em, raw(network.gate.trim(), block: true, lang: "python"))
]
The network has #network.weights weights. It learnt from #facts.rows.fit songs and stopped after #network.epochs
epochs, as judged on #facts.rows.validation others. Three random forests learnt from both of those parts. All were
scored on #facts.rows.test test songs, none with a near duplicate in training.

#together[
  #picture("figure2", width: 80%)
  #caption("Figure 2", notebook: "figure2")[The model, drawn from its trained layers.]
]

= What the clusters are

The paper reports #facts.reported_clusters clusters, the largest with #facts.reported_share of its songs, and does
not say what they hold.
#if facts.rule != "two_means" [The number here is #clusters.clusters.]
#if not facts.steady [The number of HDBSCAN's clusters that recur under all three seeds is #clusters.recurring.]

#clusters-table()
#caption("Table 2", notebook: "figure1")[
  #if facts.rule == "two_means" [The two classes of our fallback.] else [The largest clusters.]
  Similarity is the mean cosine between two songs of a cluster, and copies count as songs. Words in other scripts
  are transliterated here; `tables/clusters.csv` has them as written, and every cluster.]

#if not facts.steady and clusters.recurring != "0" { together[
  #clusters-table(rows: facts.recurring)
  #caption("Table 3", notebook: "figure1")[The leaves of HDBSCAN's hierarchy that recur: under each other seed, one leaf shares
    more than half of the songs that are in either. Songs outside them count as noise.]
] }

#together[
  #picture("figure1a", width: 84%)
  #caption("Figure 1a", notebook: "figure1")[The clusters#if facts.rule == "two_means" [ that recur,] on a two-dimensional UMAP layout, one point for
    each distinct text. They were found in #settings.umap.n_components dimensions, so one may appear in pieces.]
]
#together[
  #picture("figure1b", width: 84%)
  #caption("Figure 1b", notebook: "figure1")[The same points by class.]
]

= What the models learnt

#block(sticky: true)[The paper argues from calibration, so that comes first. Its Figures 3 to 5 follow.]

#together[
  #picture("reliability", width: 92%)
  #caption("Reliability", notebook: "reliability")[Not in the paper. A calibrated model lies on the
    diagonal. Bars are 95% intervals. The right panel, in the same colours and on a logarithmic axis, shows
    how many songs each bin holds: a point far from the diagonal may rest on one or two.]
]
#together[
  #picture("figure3", width: 78%)
  #caption("Figure 3", notebook: "figure3")[Impurity importance of the structural features in the concatenated
    forest. It is measured on training rows, and favours features with many values.]
]
#together[
  #picture("figure4", width: 42%)
  #caption("Figure 4", notebook: "figure4")[The network's decisions at a probability of one half.]
]
#together[
  #grid(columns: 2, gutter: 1em, picture("figure5a", width: 92%), picture("figure5b", width: 92%))
  #caption("Figures 5a and 5b", notebook: "figure5")[The network's ROC and precision-recall curves, with the
    area under the first (AUC) and the average precision (AP).]
]

= Settings

The paper states those marked "paper". We had to choose the rest, and chose none by test scores.

#settings-table(values: 3.1cm)
