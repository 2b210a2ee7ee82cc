#include "deep_composer/hash_composer.hpp"

ROSTRUM_PLUGINS(rostrum::generators::composer::DeepComposer, rostrum::generators::composer::Dshl)
