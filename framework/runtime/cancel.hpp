#pragma once

namespace rostrum::runtime {

/// From now on Ctrl-C or SIGTERM asks the work to stop, and a second one kills it.
void catch_interrupts();

bool cancelled();
void throw_if_cancelled();

} // namespace rostrum::runtime
