#include "formats/formats.hpp"
#include "formats/limits.hpp"
#include "formats/midi/protocol.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>
#include <tuple>

namespace rostrum::formats {
namespace {

using namespace midi;

void append_big_endian(std::string& out, std::size_t value, unsigned bytes) {
    while (bytes-- > 0) {
        out += static_cast<char>(value >> (8 * bytes));
    }
}

void append_quantity(std::string& out, std::size_t value) {
    for (unsigned shift = 21; shift > 0; shift -= 7) {
        if ((value >> shift) != 0) out += static_cast<char>((value >> shift) | 0x80U);
    }
    out += static_cast<char>(value & 0x7FU);
}

/// Writes chunks one after another, and their events in order of time.
class ChunkWriter {
public:
    explicit ChunkWriter(Tick ticks_per_quarter)
        : ticks_per_quarter_(ticks_per_quarter),
          division_(ticks_per_quarter <= largest_division ? ticks_per_quarter : fine_division) {
        out_ = "MThd";
        append_big_endian(out_, 6, 4);
        append_big_endian(out_, 1, 2);
        append_big_endian(out_, 0, 2);
        append_big_endian(out_, static_cast<std::size_t>(division_), 2);
    }

    void begin_track() {
        out_ += "MTrk....";
        track_start_ = out_.size();
        now_ = 0;
        running_status_ = 0;
        limits::tracks.check(++tracks_);
    }

    void end_track() {
        out_ += '\0';
        append_meta(meta::end_of_track, {});
        patch(track_start_ - 4, out_.size() - track_start_, 4);
    }

    void add_meta(Tick tick, unsigned type, std::string_view data) {
        move_to(tick);
        append_meta(type, data);
    }

    void add_message(Tick tick, unsigned status, std::initializer_list<unsigned> data) {
        move_to(tick);
        if (status != running_status_) {
            out_ += static_cast<char>(status);
            running_status_ = status;
        }
        for (const unsigned byte : data) {
            out_ += static_cast<char>(std::min(byte, 127U));
        }
    }

    std::string finish() && {
        patch(10, tracks_, 2);
        return std::move(out_);
    }

private:
    static constexpr Tick largest_division = 0x7FFF;
    static constexpr Tick fine_division = 30720;
    static constexpr Tick largest_delta = 0x0FFF'FFFF;

    void append_meta(unsigned type, std::string_view data) {
        data = data.substr(0, largest_delta);
        out_ += static_cast<char>(status::meta);
        out_ += static_cast<char>(type);
        append_quantity(out_, data.size());
        out_ += data;
        running_status_ = 0;
    }

    void move_to(Tick tick) {
        if (division_ != ticks_per_quarter_) {
            tick = std::llround(static_cast<double>(tick) * static_cast<double>(division_) /
                                static_cast<double>(ticks_per_quarter_));
        }
        tick = std::max(tick, now_);
        for (; tick - now_ > largest_delta; now_ += largest_delta) {
            limits::quarters.check(static_cast<std::size_t>(tick / division_));
            append_quantity(out_, largest_delta);
            append_meta(meta::text, {});
        }
        append_quantity(out_, static_cast<std::size_t>(tick - now_));
        now_ = tick;
    }

    void patch(std::size_t offset, std::size_t value, unsigned bytes) {
        std::string field;
        append_big_endian(field, value, bytes);
        out_.replace(offset, bytes, field);
    }

    std::string out_;
    Tick ticks_per_quarter_;
    Tick division_;
    Tick now_ = 0;
    std::size_t track_start_ = 0;
    std::size_t tracks_ = 0;
    unsigned running_status_ = 0;
};

void write_conductor(ChunkWriter& out, const Piece& piece) {
    struct MetaEvent {
        Tick tick;
        unsigned type;
        std::string data;
    };
    std::vector<MetaEvent> events;
    for (const Tempo& tempo : piece.tempos()) {
        const double microseconds =
            std::clamp(std::round(tempo.seconds_per_quarter * 1e6), 1.0, double{0xFF'FFFF});
        events.push_back({tempo.tick, meta::tempo, {}});
        append_big_endian(events.back().data, static_cast<std::size_t>(microseconds), 3);
    }
    for (const Metre& metre : piece.metres()) {
        if (!is_possible_metre(metre.numerator, metre.denominator)) {
            throw FormatError("MIDI has no metre " + std::to_string(metre.numerator) + "/" +
                              std::to_string(metre.denominator));
        }
        const int exponent = std::countr_zero(static_cast<unsigned>(metre.denominator));
        events.push_back(
            {metre.tick,
             meta::metre,
             {static_cast<char>(metre.numerator), static_cast<char>(exponent), 24, 8}});
    }
    for (const KeySignature& key : piece.keys()) {
        events.push_back({key.tick,
                          meta::key,
                          {static_cast<char>(key.sharps), static_cast<char>(key.is_minor != 0)}});
    }
    for (const auto& marker : piece.markers()) {
        events.push_back({marker.tick, meta::marker, marker.text});
    }
    if (piece.primer_end() > 0) {
        events.push_back({piece.primer_end(), meta::marker, std::string(primer_end_marker)});
    }
    if (!piece.origin().empty())
        events.push_back({0, meta::sequencer, std::string(tag::origin).append(piece.origin())});
    std::ranges::stable_sort(events, {}, &MetaEvent::tick);
    out.begin_track();
    for (const MetaEvent& event : events) {
        out.add_meta(event.tick, event.type, event.data);
    }
    out.end_track();
}

struct Message {
    /// The order on one tick. A note of no length must start before it ends.
    enum class Kind : std::uint8_t { off, pedal, on, immediate_off };
    Tick tick;
    Kind kind;
    std::uint8_t number;
    std::uint8_t value;
};

/// Readers end the oldest note first, so in one lane the notes of a pitch must end in the order in
/// which they start. Nearly every track needs just one lane.
std::vector<std::vector<Message>> spread_over_lanes(std::span<const Note> notes) {
    std::vector<std::vector<Message>> lanes(1);
    lanes.front().reserve(2 * notes.size());
    std::array<std::vector<Tick>, 128> last_ends; // For each pitch and lane; falling.
    for (const Note& note : notes) {
        std::vector<Tick>& ends = last_ends.at(note.pitch);
        const auto lane = static_cast<std::size_t>(
            std::ranges::lower_bound(ends, note.end, std::greater{}) - ends.begin());
        ends.resize(std::max(ends.size(), lane + 1));
        lanes.resize(std::max(lanes.size(), lane + 1));
        ends[lane] = note.end;
        const auto off = note.end > note.start ? Message::Kind::off : Message::Kind::immediate_off;
        lanes[lane].push_back(
            {note.start, Message::Kind::on, note.pitch, std::max<std::uint8_t>(note.velocity, 1)});
        lanes[lane].push_back({note.end, off, note.pitch, 0});
    }
    return lanes;
}

/// Channels are numbered on through further ports.
struct Address {
    unsigned port = 0;
    unsigned channel = 0;
};

void write_track(ChunkWriter& out, const Piece& piece, const Track& track,
                 std::span<const Message> pedal, Address address) {
    auto lanes = spread_over_lanes(track.notes());
    lanes.front().insert(lanes.front().end(), pedal.begin(), pedal.end());
    for (std::vector<Message>& lane : lanes) {
        out.begin_track();
        if (!track.name().empty()) out.add_meta(0, meta::track_name, track.name());
        if (&lane != &lanes.front()) out.add_meta(0, meta::sequencer, tag::continues_track);
        if (piece.is_given(track)) out.add_meta(0, meta::sequencer, tag::given);
        if (piece.is_chord_symbols(track)) out.add_meta(0, meta::sequencer, tag::chord_symbols);
        if (address.port > 0) {
            out.add_meta(0, meta::port, std::string(1, static_cast<char>(address.port % 128)));
        }
        out.add_message(0, status::program + address.channel, {track.program});
        std::ranges::stable_sort(lane, {},
                                 [](const Message& m) { return std::tie(m.tick, m.kind); });
        for (const Message& message : lane) {
            const unsigned kind =
                message.kind == Message::Kind::pedal ? status::controller : status::note_on;
            out.add_message(message.tick, kind + address.channel, {message.number, message.value});
        }
        out.end_track();
    }
}

} // namespace

std::string write_midi(const Piece& piece) {
    const std::span<const Track> tracks = piece.all_tracks();
    std::vector<std::vector<Message>> pedal(tracks.size());
    for (const Pedal& event : piece.pedal()) {
        pedal.at(event.track)
            .push_back({event.tick, Message::Kind::pedal, control::sustain, event.value});
    }
    std::vector<std::size_t> order(tracks.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t index) { return tracks[index].position; });

    ChunkWriter out(piece.ticks_per_quarter());
    write_conductor(out, piece);
    unsigned pitched = 0;
    unsigned drums = 0;
    for (const std::size_t index : order) {
        Address address{.channel = drum_channel};
        if (tracks[index].is_drums != 0) {
            address.port = drums++;
        } else {
            const unsigned slot = pitched % (channels - 1);
            address = {.port = pitched++ / (channels - 1),
                       .channel = slot < drum_channel ? slot : slot + 1};
        }
        write_track(out, piece, tracks[index], pedal[index], address);
    }
    return std::move(out).finish();
}

} // namespace rostrum::formats
