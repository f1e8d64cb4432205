// A backend's answers for a model, as render/pages/models.py writes them. Quantisations that behave
// alike share a class, and so do cache types; each pair of classes has one answer.

// `quant` and `cache` are places in their selectors.
export const answerNumber = ({ quants, caches, answers }, quant, cache) =>
  answers[quants[quant]][caches[cache]];
