#include "musegan/musegan.hpp"

ROSTRUM_PLUGINS(rostrum::generators::musegan::MuseGan)
