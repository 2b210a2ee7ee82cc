#pragma once

// Macros, so that they join the string literal of a plugin's `details`.
// NOLINTBEGIN(*-macro-usage)
#define CITE_YANG_LERCH " Yang and Lerch, On the evaluation of generative models in music, 2020."
#define CITE_MUSPY " Dong, Chen, McAuley and Berg-Kirkpatrick, MusPy, ISMIR 2020."
#define CITE_MUSEGAN " Dong, Hsiao, Yang and Yang, MuseGAN, AAAI 2018."
#define CITE_JAZZ_TRANSFORMER " Wu and Yang, The Jazz Transformer on the front line, ISMIR 2020."
#define CITE_MIR_EVAL " After mir_eval 0.8.2 (Raffel et al., ISMIR 2014)."
#define CITE_MUSEMORPHOSE                                                                         \
    " After smg-metrics 5.4.3, which credits Wu and Yang's MuseMorphose, but each bar meets the " \
    "bar at its own place and not the most similar one."
#define CITE_HARMONISATION                                                                      \
    " From Yeh et al., Automatic melody harmonization with triad chords, 2020, as restated by " \
    "Chen, Lee, Chen and Wang, SurpriseNet, ISMIR 2021."
// NOLINTEND(*-macro-usage)
