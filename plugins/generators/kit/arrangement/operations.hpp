#pragma once

#include "kit/arrangement/primer.hpp"

#include <rostrum/random.hpp>

/// The four things that a model of arrangements does. Each is a commission to the same network.
namespace rostrum::generators::arrangement {

/// A whole song to the layout. `bars` is 0 for the layout's own length, and `form` may be empty.
/// Without a form, under 16 bars are a passage with no ending, here and in a continuation.
Assignment new_song(const Song& layout, int bars, std::span<const FormSection> form);

/// `bars` more bars of the primer's tracks, and of those that it lacks and most layouts have.
Assignment continuation(const Primer& primer, int bars, std::span<const Song> layouts,
                        Random& random);

/// The primer's tracks, marked as given, and new ones in these roles.
Assignment accompaniment(const Primer& primer, std::span<const Role> roles);

/// The primer with new notes in its gaps.
Assignment infilling(const Primer& primer);

} // namespace rostrum::generators::arrangement
