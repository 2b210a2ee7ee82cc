// What the kernels share. Highway includes this once for each instruction set, hence the guard.
#if defined(ROSTRUM_KIT_VECTORS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef ROSTRUM_KIT_VECTORS_INL
#undef ROSTRUM_KIT_VECTORS_INL
#else
#define ROSTRUM_KIT_VECTORS_INL
#endif

#include "kit/kernels/vector_math.hpp"

#include <hwy/highway.h>

#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace rostrum::generators::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, 16>;
using Vector = hn::Vec<Floats>;
inline constexpr Floats floats;
inline constexpr hn::Rebind<Fp16, Floats> fp16s;
inline constexpr std::size_t lanes = hn::MaxLanes(floats);

HWY_INLINE Vector all(float value) {
    return hn::Set(floats, value);
}

/// Moves whole vectors.
struct Whole {
    static HWY_INLINE Vector load(const float* from) { return hn::LoadU(floats, from); }
    static HWY_INLINE Vector load(const Fp16* from) {
        return hn::PromoteTo(floats, hn::LoadU(fp16s, from));
    }
    static HWY_INLINE Vector load_or(Vector /*rest*/, const float* from) { return load(from); }
    static HWY_INLINE void store(Vector values, float* to) { hn::StoreU(values, floats, to); }
    static HWY_INLINE void store(Vector values, Fp16* to) {
        hn::StoreU(hn::DemoteTo(fp16s, values), fp16s, to);
    }
};

/// Moves the first `count` numbers of a vector, and reads the rest as zero.
struct Part {
    std::size_t count;

    HWY_INLINE Vector load(const float* from) const { return hn::LoadN(floats, from, count); }
    HWY_INLINE Vector load_or(Vector rest, const float* from) const {
        return hn::LoadNOr(rest, floats, from, count);
    }
    HWY_INLINE void store(Vector values, float* to) const { hn::StoreN(values, floats, to, count); }
    HWY_INLINE void store(Vector values, Fp16* to) const {
        hn::StoreN(hn::DemoteTo(fp16s, values), fp16s, to, count);
    }
};

/// Calls `work(first, mover)` for each vector of `count` numbers.
template <class Work> HWY_INLINE void each_vector(std::size_t count, const Work& work) {
    std::size_t first = 0;
    for (; first + lanes <= count; first += lanes) work(first, Whole{});
    if (first < count) work(first, Part{count - first});
}

/// Says which numbers dropout takes, from a hash of their places, so that the way back can draw the
/// same mask.
class Dropper {
public:
    HWY_INLINE explicit Dropper(Dropping dropping)
        : seed_(dropping.seed),
          threshold_(static_cast<std::uint32_t>(static_cast<double>(dropping.rate) * 0x1p32)) {}

    HWY_INLINE auto operator()(std::size_t first) const {
        // MurmurHash3's finaliser
        const hn::RebindToUnsigned<Floats> words;
        auto hash = hn::Iota(words, seed_ + static_cast<std::uint32_t>(first));
        hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<16>(hash)), hn::Set(words, 0x85EBCA6BU));
        hash = hn::Mul(hn::Xor(hash, hn::ShiftRight<13>(hash)), hn::Set(words, 0xC2B2AE35U));
        return hn::RebindMask(floats, hn::Lt(hash, hn::Set(words, threshold_)));
    }

private:
    std::uint32_t seed_;
    std::uint32_t threshold_;
};

/// Adding this to a float leaves its nearest integer in the low bits.
inline constexpr float rounder = 0x1.8p23F;
inline constexpr float log2_e = std::numbers::log2e_v<float>;

/// Returns 2^x for x from -120 to 120, to four parts in a million. It takes half the operations of
/// Highway's fastest, and keeps a NaN.
HWY_INLINE Vector exp2(Vector x) {
    const hn::RebindToUnsigned<Floats> words;
    const Vector whole = hn::Add(x, all(rounder + 127));
    const Vector rest = hn::Sub(x, hn::Sub(whole, all(rounder + 127)));
    Vector power = all(0.0095828733F);
    HWY_UNROLL(4)
    for (const float coefficient : {0.055906481F, 0.24024099F, 0.69312419F, 1.0F})
        power = hn::MulAdd(power, rest, all(coefficient));
    return hn::Mul(power, hn::BitCast(floats, hn::ShiftLeft<23>(hn::BitCast(words, whole))));
}

/// Returns 2^x for x up to 0, or exactly 0 below `floor`, so that no weight is subnormal and slow.
HWY_INLINE Vector decay(Vector x, float floor) {
    return hn::IfThenZeroElse(hn::Lt(x, all(floor)), exp2(x));
}

} // namespace rostrum::generators::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
