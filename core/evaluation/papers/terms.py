"""What the words and signs in the report of `morelike reproduce` mean."""

TERMS = """### Terms

- Scorer, selector: a rule that scores each feature by the liked and the unliked values. The
  best are kept.
- d1 to d6: Prasad's kinds of made-up feature. In d1 the likes and the unlikes form two clusters
  far apart, and in d2 close together. In d3 only the likes cluster, and in d6 only the unlikes.
  d4 is noise. In d5 the likes cluster between two clusters of unlikes.
- Criteria A to E, each +1, 0 or -1: A, d1 scores at the top. B, so does d5. C, no kind scores
  below the noise d4. D, d2, d3 and d6 score above d4. E, d2 scores below d1.
- Separation: the gap between the mean scores of d1 and d4, over the sum of their deviations.
- A figure in brackets is the paper's.
- Start: how many likes a search begins with. It has as many unlikes.
- Round: a page of 20 photos that a simulated user marks by their labels.
- Precision and recall at 20: the relevant photos among the first 20, over 20 and over all
  relevant photos. F is their harmonic mean.
- AP, average precision: the mean of the precision at each relevant photo of a ranking.
- ±: half of a 95% confidence interval.
- p: how often chance alone gives such a lead, by a paired randomisation test. Several tests are
  corrected by Holm's method."""
