#pragma once

// The one precompiled header of all neural targets. Include LibTorch through it alone.
#include <torch/torch.h>
