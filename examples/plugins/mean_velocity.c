/* A metric in plain C, on the binary interface alone. */
#include <rostrum/abi.h>

static rostrum_status measure(const void* instance, const rostrum_piece* piece,
                              rostrum_value_sink sink) {
    const size_t count = piece->measured_note_count;
    double mean = 0;
    (void)instance;
    for (size_t i = 0; i < count; ++i) mean += piece->notes[i].velocity / (double)count;
    /* A metric that adds no value is undefined for the piece. */
    if (count > 0) sink.add(sink.context, &mean, 1);
    return (rostrum_status){.code = ROSTRUM_OK};
}

/* Optional: says where a piece goes wrong. */
static rostrum_status find(const void* instance, const rostrum_piece* piece,
                           rostrum_finding_sink sink) {
    (void)instance;
    for (size_t i = 0; i < piece->measured_note_count; ++i) {
        const rostrum_note note = piece->notes[i];
        const rostrum_finding finding = {.place = {note.start, note.start, (int32_t)note.track},
                                         .text = "A note is too soft to hear."};
        if (note.velocity < 8) sink.add(sink.context, &finding);
    }
    return (rostrum_status){.code = ROSTRUM_OK};
}

static const rostrum_metric table = {
    .size = sizeof table, .scope = ROSTRUM_PER_PIECE, .measure = measure, .find = find};

static const rostrum_plugin plugin = {.size = sizeof plugin,
                                      .kind = ROSTRUM_METRIC,
                                      .table = &table,
                                      .name = "mean_velocity",
                                      .version = 1,
                                      .summary = "Mean MIDI velocity of the notes."};

const rostrum_library* rostrum_entry(void) {
    static const rostrum_plugin* const plugins[] = {&plugin};
    static const rostrum_library library = {ROSTRUM_ABI_VERSION, sizeof library, plugins, 1};
    return &library;
}
