/* The binary interface between the Rostrum host and its plugins. C++ authors use metric.hpp,
 * pair_metric.hpp, set_metric.hpp, generator.hpp, transform.hpp or report.hpp instead.
 *
 * Unless a comment says otherwise, a pointer is borrowed for the length of the call, and text is
 * UTF-8 that ends in a zero byte. A struct that begins with `size` only ever grows at its end. */
#ifndef ROSTRUM_ABI_H
#define ROSTRUM_ABI_H

/* NOLINTBEGIN(modernize-*, performance-enum-size, readability-identifier-naming): this is C */
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ROSTRUM_ABI_VERSION 1
#define ROSTRUM_EXPORT __attribute__((visibility("default")))

/* Whether the other side, which may be older, made `table` large enough to have `field`. */
#define ROSTRUM_HAS(table, field)                                    \
    ((size_t)((const char*)&(table)->field - (const char*)(table)) + \
         sizeof(__typeof__((table)->field)) <=                       \
     (table)->size)

/* A default for C++, where a plugin's description is written with designated initialisers. */
#ifdef __cplusplus
#define ROSTRUM_DEFAULT(value) = value
#else
#define ROSTRUM_DEFAULT(value)
#endif

/* ---- Status and values ---- */

enum { ROSTRUM_OK, ROSTRUM_FAILED, ROSTRUM_BAD_PARAMETER, ROSTRUM_CANCELLED };

typedef struct rostrum_status {
    int32_t code;
    const char* message; /* Lasts until the same thread next calls the same side. */
} rostrum_status;

enum {
    ROSTRUM_NULL,
    ROSTRUM_BOOL,
    ROSTRUM_INTEGER,
    ROSTRUM_NUMBER,
    ROSTRUM_TEXT,
    ROSTRUM_LIST,
    ROSTRUM_OBJECT,
    ROSTRUM_NUMBERS /* A packed list of numbers, in which NaN is null. */
};

/* A JSON-like tree. */
typedef struct rostrum_value {
    int32_t type;
    const char* key; /* Set on the items of an object. */
    int64_t integer; /* Also holds a bool. */
    double number;
    const char* text;
    size_t count; /* Of `items` or `numbers`. */
    const struct rostrum_value* items;
    const double* numbers;
} rostrum_value;

/* ---- Pieces. Times are in ticks. ---- */

typedef struct rostrum_note {
    int64_t start;
    int64_t end;
    uint8_t pitch;
    uint8_t velocity;
    uint32_t track; /* Index into the piece's `tracks`. */
} rostrum_note;

/* Notes that start within 30 ms of the first of them. Indices are into the track's notes. */
typedef struct rostrum_onset {
    double seconds;
    uint32_t first;
    uint32_t count;
    uint32_t top; /* The highest note, and of equals the longest. */
} rostrum_onset;

typedef struct rostrum_pedal {
    int64_t tick;
    uint32_t track;
    uint8_t value; /* Down from 64. */
} rostrum_pedal;

typedef struct rostrum_track {
    const char* name;
    const rostrum_note* notes; /* By start, then pitch. */
    size_t note_count;
    const rostrum_onset* onsets;
    size_t onset_count;
    uint32_t position; /* Among the file's tracks that have notes, from 0. */
    uint8_t program;
    uint8_t is_drums;
} rostrum_track;

typedef struct rostrum_tempo {
    int64_t tick;
    double seconds_per_quarter;
    double seconds; /* The time at `tick`. */
} rostrum_tempo;

/* A metre event also starts a bar. */
typedef struct rostrum_metre {
    int64_t tick;
    int32_t numerator;
    int32_t denominator;
} rostrum_metre;

typedef struct rostrum_key_signature {
    int64_t tick;
    int32_t sharps; /* Negative for flats. */
    int32_t is_minor;
} rostrum_key_signature;

typedef struct rostrum_marker {
    int64_t tick;
    const char* text;
} rostrum_marker;

enum {
    ROSTRUM_TRACK_GIVEN = 1,        /* The generator was given it, and did not write it. */
    ROSTRUM_TRACK_CHORD_SYMBOLS = 2 /* A reader made it from chord symbols. */
};

typedef struct rostrum_piece {
    size_t size;
    const char* name;
    int64_t ticks_per_quarter;
    int64_t end;        /* Of the last note of any track, selected or not. */
    int64_t primer_end; /* Notes that start before it were given, not generated. */
    /* The tracks to measure come first, then the drums that lie outside them. None is empty. */
    const rostrum_track* tracks;
    size_t measured_track_count;
    size_t track_count;
    /* The notes of those tracks in one array, track after track. */
    const rostrum_note* notes;
    size_t measured_note_count;
    size_t note_count;
    const rostrum_tempo* tempos; /* Never empty; the first is at tick 0. */
    size_t tempo_count;
    const rostrum_metre* metres; /* Never empty; the first is at tick 0. */
    size_t metre_count;
    const rostrum_key_signature* keys;
    size_t key_count;
    const rostrum_pedal* pedal;
    size_t pedal_count;
    const rostrum_marker* markers;
    size_t marker_count;
    /* The measured tracks merged into one, made on first use. Call from one thread at a time. */
    const rostrum_track* (*pooled)(const struct rostrum_piece* piece);
    void* owner;
    /* Pieces that share an origin are not independent: excerpts of one piece, or outputs for one
     * primer. Empty for a piece that stands alone. */
    const char* origin;
    const uint8_t* track_flags; /* ROSTRUM_TRACK_* bits, for each of `tracks`. */
    /* What `make` returned the first time that it was passed for this piece. It is destroyed with
     * the view. Call from one thread at a time. */
    void* (*shared)(const struct rostrum_piece* piece, void* (*make)(const struct rostrum_piece*),
                    void (*destroy)(void*));
} rostrum_piece;

/* Receives pieces one at a time, in order, not always on the same thread. */
typedef struct rostrum_visitor {
    void* context;
    rostrum_status (*visit)(void* context, const rostrum_piece* piece);
} rostrum_visitor;

/* `make` turns pieces into results on many threads at once, and `take` gets those one at a time,
 * in order. `destroy` is called for each that was made, whether or not it was taken. */
typedef struct rostrum_mapper {
    void* context;
    rostrum_status (*make)(void* context, const rostrum_piece* piece, void** result);
    rostrum_status (*take)(void* context, void* result);
    void (*destroy)(void* result);
} rostrum_mapper;

/* An ordered stream of pieces that can be replayed. */
typedef struct rostrum_corpus {
    size_t size;
    const char* name;
    void* context;
    rostrum_status (*for_each)(void* context, rostrum_visitor visitor);
    rostrum_status (*map)(void* context, rostrum_mapper mapper);
} rostrum_corpus;

/* ---- What the host lends. Any thread may call these. ---- */

enum { ROSTRUM_LOG_INFO, ROSTRUM_LOG_WARNING };

typedef struct rostrum_host {
    size_t size;
    void* context;
    int32_t threads; /* The most that the plugin should keep busy. */
    void (*log)(void* context, int32_t level, const char* message);
    void (*progress)(void* context, double fraction, const char* message);
    int32_t (*cancelled)(void* context);
    /* Calls `body` for each index below `count` on the host's threads. */
    rostrum_status (*parallel_for)(void* context, size_t count, void* body_context,
                                   rostrum_status (*body)(void* body_context, size_t index));
    /* Reads a file, folder, glob or archive. */
    rostrum_status (*read_pieces)(void* context, const char* path, rostrum_visitor visitor);
    rostrum_status (*write_piece)(void* context, const char* path, const rostrum_piece* piece);
} rostrum_host;

/* ---- Parameters ---- */

typedef struct rostrum_preset {
    const char* profile;
    rostrum_value value;
} rostrum_preset;

typedef struct rostrum_param {
    size_t size;
    const char* name;
    const char* help;
    int32_t type;           /* ROSTRUM_BOOL, _INTEGER, _NUMBER or _TEXT. */
    rostrum_value fallback; /* The default. Null makes the parameter optional. */
    int32_t has_range;
    double min;
    double max;
    const char* choices; /* Separated by commas, or null. */
    int32_t is_list;
    int32_t is_path;  /* Made absolute. */
    int32_t is_input; /* A path that the cache knows by what it holds. */
    const rostrum_preset* presets;
    size_t preset_count;
    int32_t is_per_run; /* Of one training run. Fine-tuning takes the others from its model. */
} rostrum_param;

/* ---- Metrics ---- */

enum { ROSTRUM_PER_PIECE, ROSTRUM_PER_BAR, ROSTRUM_PER_TRACK, ROSTRUM_PER_TRACK_PAIR };

/* No labels make a number, columns alone a vector, both a row-major matrix. */
typedef struct rostrum_shape {
    const char* const* rows;
    size_t row_count;
    const char* const* columns;
    size_t column_count;
} rostrum_shape;

/* Takes one value for each unit of the scope, or null where it is undefined. The piece's value
 * is the mean of those that are defined. */
typedef struct rostrum_value_sink {
    void* context;
    void (*add)(void* context, const double* numbers, size_t count);
} rostrum_value_sink;

/* A table with a row for each context and a column for each symbol, of 65,536 cells at most. */
typedef struct rostrum_alphabet {
    uint32_t contexts;
    uint32_t symbols;
} rostrum_alphabet;

enum { ROSTRUM_ALL_TRACKS = -1 };

/* From `start` to just before `end`, in ticks. If they are equal, it is that moment. */
typedef struct rostrum_place {
    int64_t start;
    int64_t end;
    int32_t track; /* Index into the piece's `tracks`, or ROSTRUM_ALL_TRACKS. */
} rostrum_place;

/* A place where a piece goes wrong. */
typedef struct rostrum_finding {
    rostrum_place place;
    const char* text; /* A short sentence. */
    /* With 0 it is always a fault. Above 0, in any unit, it is one only if the reference's pieces
     * seldom give the same text with so large a size. */
    double size;
} rostrum_finding;

typedef struct rostrum_finding_sink {
    void* context;
    void (*add)(void* context, const rostrum_finding* finding);
} rostrum_finding_sink;

/* Takes events, each as its cell in that table: context * symbols + symbol. */
typedef struct rostrum_event_sink {
    void* context;
    void (*add)(void* context, const uint16_t* cells, size_t count);
    /* Null unless the host seeks findings. It then takes, in place of `add`, each event whose place
     * is known. */
    void (*add_at)(void* context, uint16_t cell, const rostrum_place* place);
} rostrum_event_sink;

typedef struct rostrum_metric {
    size_t size;
    int32_t scope;
    /* Many threads call this at once on one instance. */
    rostrum_status (*measure)(const void* instance, const rostrum_piece* piece,
                              rostrum_value_sink sink);
    /* Null for a number. The labels last as long as the instance. */
    rostrum_shape (*shape)(const void* instance);
    /* A fitted metric has these in place of `measure` and `shape`. It reports a piece's events, and
     * the host says how surprising the reference makes them. */
    rostrum_alphabet (*alphabet)(const void* instance);
    rostrum_status (*observe)(const void* instance, const rostrum_piece* piece,
                              rostrum_event_sink sink);
    /* Says where the piece goes wrong. May be null. */
    rostrum_status (*find)(const void* instance, const rostrum_piece* piece,
                           rostrum_finding_sink sink);
} rostrum_metric;

/* ---- Pair metrics ---- */

/* An output and its target, without what the model was given. Either may be empty. */
typedef struct rostrum_pair {
    size_t size;
    const rostrum_piece* output;
    const rostrum_piece* target;
    /* The target with the tracks that are not compared, which are ROSTRUM_TRACK_GIVEN. */
    const rostrum_piece* setting;
    void* owner;
    /* As in `rostrum_piece`. */
    void* (*shared)(const struct rostrum_pair* pair, void* (*make)(const struct rostrum_pair*),
                    void (*destroy)(void*));
} rostrum_pair;

enum { ROSTRUM_HIGHER_IS_BETTER, ROSTRUM_LOWER_IS_BETTER, ROSTRUM_NEITHER_IS_BETTER };

typedef struct rostrum_pair_metric {
    size_t size;
    int32_t better;
    /* `value` starts as NaN, which means undefined. Many threads call one instance at once. */
    rostrum_status (*measure)(const void* instance, const rostrum_pair* pair, double* value);
} rostrum_pair_metric;

/* ---- Set metrics ---- */

typedef struct rostrum_set {
    size_t size;
    const rostrum_corpus* pieces;
    /* A row for each piece within the pair limit: its features side by side, NaN if undefined. */
    const double* features;
    size_t row_count;
    const size_t* feature_widths;
    size_t feature_count;
} rostrum_set;

/* Asks for the Euclidean distances from each row of `first` to each row of `second` or, with
 * `within_first`, to each later row of `first`. Both are row-major and finite. */
typedef struct rostrum_distance_job {
    size_t size;
    size_t columns;
    const double* first;
    size_t first_rows;
    const double* second;
    size_t second_rows;
    int32_t within_first;
    void* context;
    /* Gets, on the calling thread, the distances from `row` to `count` rows from `other` on. */
    rostrum_status (*visit)(void* context, size_t row, size_t other, const float* distances,
                            size_t count);
} rostrum_distance_job;

typedef struct rostrum_set_job {
    size_t size;
    const rostrum_host* host;
    uint64_t seed;
    const rostrum_set* reference;
    const rostrum_set* const* candidates;
    size_t candidate_count;
    const rostrum_corpus* train; /* Null if unknown. */
    void* context;
    /* Takes a list with one object for each candidate. */
    rostrum_status (*finish)(void* context, const rostrum_value* results);
    /* The host's vectorised kernel. Any thread may call it. */
    rostrum_status (*distances)(const rostrum_distance_job* job);
} rostrum_set_job;

typedef struct rostrum_set_metric {
    size_t size;
    rostrum_status (*measure)(const void* instance, const rostrum_set_job* job);
} rostrum_set_metric;

/* ---- Generators ---- */

typedef struct rostrum_model {
    size_t size;
    const char* folder;
    const rostrum_value* state;
} rostrum_model;

typedef struct rostrum_train_job {
    size_t size;
    const rostrum_host* host;
    uint64_t seed;
    const rostrum_corpus* corpus;
    const rostrum_corpus* valid;
    const rostrum_model* base;     /* The model to extend or fine-tune, or null. */
    const char* model_folder;      /* Empty; what is written here is the model. */
    const char* checkpoint_folder; /* Outlives a killed run, and returns to the same job. */
    void* context;
    /* `state` comes back when sampling; `figures` are shown to the user. */
    rostrum_status (*finish)(void* context, const rostrum_value* state,
                             const rostrum_value* figures);
} rostrum_train_job;

typedef struct rostrum_sample_job {
    size_t size;
    const rostrum_host* host;
    uint64_t seed;
    size_t count;
    const char* operation;
    const rostrum_value* params; /* The sampling parameters, all present and checked. */
    const rostrum_model* model;
    const rostrum_corpus* const* inputs; /* Each named after its port. */
    size_t input_count;
    void* context;
    /* Once for each index below `count`, in any order, from any thread. */
    rostrum_status (*emit)(void* context, size_t index, const rostrum_piece* piece);
} rostrum_sample_job;

typedef struct rostrum_operation {
    const char* name;
    const char* help;
    const char* inputs; /* The corpus ports that it needs, separated by commas. */
} rostrum_operation;

typedef struct rostrum_likelihood {
    double nats;   /* The negative log-likelihood, summed over the tokens. */
    size_t tokens; /* 0 if the model cannot read the piece. */
} rostrum_likelihood;

/* A model that is loaded for scoring. */
typedef struct rostrum_scorer {
    void* context;
    /* Many threads call this at once. */
    rostrum_status (*score)(const void* context, const rostrum_piece* piece,
                            rostrum_likelihood* likelihood);
    void (*destroy)(void* context);
} rostrum_scorer;

typedef struct rostrum_generator {
    size_t size;
    const rostrum_param* const* sample_params;
    size_t sample_param_count;
    const rostrum_operation* operations;
    size_t operation_count;
    rostrum_status (*sample)(const void* instance, const rostrum_sample_job* job);
    /* Null if the generator needs no training. */
    rostrum_status (*train)(const void* instance, const rostrum_train_job* job);
    /* Adds a corpus to a model without training again. May be null. */
    rostrum_status (*extend)(const void* instance, const rostrum_train_job* job);
    /* Null if its models have no likelihood. The instance outlives the scorer; the host does not.
     */
    rostrum_status (*load_scorer)(const void* instance, const rostrum_model* model,
                                  const rostrum_host* host, rostrum_scorer* scorer);
    /* Whether `train` can start from a `base`. */
    int32_t fine_tunes;
} rostrum_generator;

/* ---- Transforms ---- */

typedef struct rostrum_transform_job {
    size_t size;
    uint64_t seed; /* This piece's own. */
    const rostrum_piece* piece;
    rostrum_visitor emit; /* Takes what the piece becomes: nothing, one piece or several. */
} rostrum_transform_job;

typedef struct rostrum_transform {
    size_t size;
    /* Many threads call this at once on one instance. */
    rostrum_status (*apply)(const void* instance, const rostrum_transform_job* job);
} rostrum_transform;

/* ---- Reports ---- */

typedef struct rostrum_report_job {
    size_t size;
    const rostrum_host* host;
    const rostrum_value* results; /* The tree of results.json. */
    void* context;
    /* `name` is relative to the output folder and stays inside it. */
    rostrum_status (*write)(void* context, const char* name, const char* bytes, size_t count);
    /* Visits the named pieces of a set, in the set's order. */
    rostrum_status (*pieces)(void* context, const char* set, const char* const* names,
                             size_t name_count, rostrum_visitor visitor);
    /* Adds to a file that was written, or else writes it. */
    rostrum_status (*append)(void* context, const char* name, const char* bytes, size_t count);
} rostrum_report_job;

typedef struct rostrum_report {
    size_t size;
    rostrum_status (*write)(const void* instance, const rostrum_report_job* job);
} rostrum_report;

/* ---- Plugins. Descriptions last as long as the library, which is never unloaded. ---- */

enum {
    ROSTRUM_METRIC,
    ROSTRUM_SET_METRIC,
    ROSTRUM_GENERATOR,
    ROSTRUM_REPORT,
    ROSTRUM_TRANSFORM,
    ROSTRUM_PAIR_METRIC
};

/* In C++ this is `rostrum::About`: an author sets the descriptive fields, and the SDK the rest. In
 * C, any field after `summary` may be null or zero. */
typedef struct rostrum_plugin {
    size_t size;
    int32_t kind;
    const void* table; /* A rostrum_metric, a rostrum_generator and so on, by `kind`. */
    const char* name ROSTRUM_DEFAULT("");
    /* Raise it whenever an answer changes. */
    int32_t version ROSTRUM_DEFAULT(1);
    const char* summary ROSTRUM_DEFAULT("");
    /* Formula, edge cases and citation, for the reference page. */
    const char* details ROSTRUM_DEFAULT("");
    const char* unit ROSTRUM_DEFAULT("");
    /* The groups that a metric belongs to, separated by commas. */
    const char* groups ROSTRUM_DEFAULT("");
    /* Its place in those groups, lowest first. */
    int32_t position;
    /* What a metric hears: melody, rhythm, harmony, form, ensemble, expression or sound. Of
     * several, separated by commas, the first is the one whose score it joins. */
    const char* aspects ROSTRUM_DEFAULT("");
    /* True of a metric that relies on barlines or the grid, as any whose scope is the bar does. */
    int32_t counts_bars;
    /* "control" for a generator that is a baseline rather than a model, "internal" for a plugin
     * that only one of the host's commands calls. */
    const char* role ROSTRUM_DEFAULT("");
    /* True of a set metric that cannot run without the training set. */
    int32_t needs_training_set;
    /* If true, a graph that uses the plugin needs `--allow-commands`. */
    int32_t runs_commands;
    const rostrum_param* const* params;
    size_t param_count;
    /* `params` is an object with every parameter, checked, in the order declared. */
    rostrum_status (*create)(const rostrum_value* params, void** instance);
    void (*destroy)(void* instance);
    /* About the least change in a metric's value that a listener would notice. The judge makes
     * little of a smaller one, however consistent it is. */
    double tolerance;
    /* 1 if a value above real music's is the graver fault, -1 if one below is, 0 if neither. */
    int32_t worse;
    /* What a musician would say of music whose value lies far above real music's, and far below,
     * as a short sentence. Metrics that give the same sentence are reported as one problem. */
    const char* too_high ROSTRUM_DEFAULT("");
    const char* too_low ROSTRUM_DEFAULT("");
} rostrum_plugin;

typedef struct rostrum_library {
    uint32_t abi_version;
    size_t size;
    const rostrum_plugin* const* plugins;
    size_t plugin_count;
} rostrum_library;

/* The one symbol that a plugin library exports. */
ROSTRUM_EXPORT const rostrum_library* rostrum_entry(void);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*, performance-enum-size, readability-identifier-naming) */

#endif
