#pragma once

namespace rostrum {

/// What a plugin says of itself, as `static constexpr rostrum::About about{...}`.
struct About {
    const char* name = "";
    /// Raise it whenever an answer changes.
    int version = 1;
    const char* summary = "";
    /// Formula, edge cases and citation, for the reference page.
    const char* details = "";
    const char* unit = "";
    /// The groups that a metric belongs to, separated by commas.
    const char* groups = "";
    /// Its place in those groups, lowest first.
    int position = 0;
    /// What a metric can see, separated by commas: pitch, rhythm, harmony, texture, form.
    const char* aspects = "";
    /// A metric that relies on barlines or the grid. One whose scope is the bar always does.
    bool counts_bars = false;
    /// "control" for a generator that is a baseline rather than a model, "internal" for a plugin
    /// that only one of the host's commands calls.
    const char* role = "";
    /// A set metric that cannot run without the training set.
    bool needs_training_set = false;
    /// A graph that uses it then needs `--allow-commands`.
    bool runs_commands = false;
};

} // namespace rostrum
