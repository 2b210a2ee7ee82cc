#pragma once

namespace rostrum::runtime {

/// Whether the call that this thread works for has been asked to stop.
bool cancelled();
void throw_if_cancelled();

} // namespace rostrum::runtime
