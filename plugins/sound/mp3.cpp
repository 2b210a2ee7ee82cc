#include "audio.hpp"
#include "library.hpp"

#include <memory>
#include <mutex>
#include <vector>

namespace rostrum::sound {
namespace {

struct Encoder;

struct Lame : Library {
    Lame()
        : Library("libmp3lame.so.0", "MP3 needs LAME: install conda-forge's `lame`, or "
                                     "`libmp3lame0` on Debian and Ubuntu") {}

    ROSTRUM_IMPORT(lame_init, Encoder*());
    ROSTRUM_IMPORT(lame_close, int(Encoder*));
    ROSTRUM_IMPORT(lame_set_in_samplerate, int(Encoder*, int));
    ROSTRUM_IMPORT(lame_set_out_samplerate, int(Encoder*, int));
    ROSTRUM_IMPORT(lame_set_brate, int(Encoder*, int));
    ROSTRUM_IMPORT(lame_set_quality, int(Encoder*, int));
    ROSTRUM_IMPORT(lame_set_bWriteVbrTag, int(Encoder*, int));
    ROSTRUM_IMPORT(lame_init_params, int(Encoder*));
    ROSTRUM_IMPORT(lame_encode_buffer_interleaved_ieee_float,
                   int(Encoder*, const float*, int, char*, int));
    ROSTRUM_IMPORT(lame_encode_flush, int(Encoder*, char*, int));

    /// Setting one up fills tables that all encoders share.
    std::mutex setting_up;
};

int checked(int status) {
    if (status < 0) throw Error("LAME could not encode the sound");
    return status;
}

} // namespace

void write_mp3(Samples samples, const Sink& sink) {
    static Lame lame;
    std::unique_lock lock(lame.setting_up);
    const std::unique_ptr<Encoder, int (*)(Encoder*)> encoder(lame.lame_init(), lame.lame_close);
    lame.lame_set_in_samplerate(encoder.get(), frames_per_second);
    lame.lame_set_out_samplerate(encoder.get(), frames_per_second);
    lame.lame_set_brate(encoder.get(), 128);
    lame.lame_set_quality(encoder.get(), 7);
    lame.lame_set_bWriteVbrTag(encoder.get(), 0);
    checked(lame.lame_init_params(encoder.get()));
    lock.unlock();

    constexpr int most_frames = 1 << 18;
    // LAME asks for a quarter more bytes than frames, and 7,200 besides.
    constexpr int room = 2 * most_frames;
    std::vector<char> bytes(room);
    const auto pass_on = [&](int count) {
        sink({bytes.data(), static_cast<std::size_t>(checked(count))});
    };
    while (!samples.empty()) {
        const std::size_t frames = std::min<std::size_t>(samples.size() / 2, most_frames);
        pass_on(lame.lame_encode_buffer_interleaved_ieee_float(
            encoder.get(), samples.data(), static_cast<int>(frames), bytes.data(), room));
        samples = samples.subspan(2 * frames);
    }
    pass_on(lame.lame_encode_flush(encoder.get(), bytes.data(), room));
}

} // namespace rostrum::sound
