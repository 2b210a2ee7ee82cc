#pragma once

// Macros, so that they join the string literal of a plugin's `details`.
// NOLINTBEGIN(*-macro-usage)
#define CITE_YANG_LERCH " Yang and Lerch, On the evaluation of generative models in music, 2020."
#define CITE_MUSPY " Dong, Chen, McAuley and Berg-Kirkpatrick, MusPy, ISMIR 2020."
#define CITE_MUSEGAN " Dong, Hsiao, Yang and Yang, MuseGAN, AAAI 2018."
#define CITE_JAZZ_TRANSFORMER " Wu and Yang, The Jazz Transformer on the front line, ISMIR 2020."
// NOLINTEND(*-macro-usage)
