#pragma once

#include <registry/params.hpp>

namespace rostrum::engine {

/// What `SurveyRequest::params` can hold.
registry::ParamSpecs survey_params();

} // namespace rostrum::engine
