// Times our matrix products beside oneDNN's on one thread, at the shapes that the networks use, and
// prints a table in GFLOP/s. Each side takes floats and gives floats, with its weights laid out
// beforehand unless they are used once. oneDNN gets the better of fp32 and bf16.

#include "kit/kernels/matrix.hpp"
#include "kit/kernels/vector_math.hpp"

#include <dnnl.hpp>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <random>
#include <stdexcept>

namespace rostrum::generators {
namespace {

struct Shape {
    const char* use;
    std::size_t rows;
    std::size_t depth;
    std::size_t columns;
    bool is_gradient = false; ///< The left side is transposed, and the right used once
};

using Floats = hwy::AlignedVector<float>;

Floats random_floats(std::size_t count) {
    std::mt19937 random(count);
    std::normal_distribution<float> normal;
    Floats values(count);
    std::ranges::generate(values, [&] { return normal(random); });
    return values;
}

double gigaflops(const Shape& shape, const std::function<void()>& work) {
    const auto operations = static_cast<double>(2 * shape.rows * shape.depth * shape.columns);
    const int repeats = 1 + static_cast<int>(2e8 / operations);
    double best = HUGE_VAL;
    for (int round = 0; round < 8; ++round) {
        const auto start = std::chrono::steady_clock::now();
        for (int repeat = 0; repeat < repeats; ++repeat) work();
        const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
        best = std::min(best, taken.count());
    }
    return operations * repeats / best / 1e9;
}

double time_ours(const Shape& shape, const Floats& left, const Floats& right, Floats& result) {
    const Matrix weights{right.data(), shape.depth, shape.columns, shape.columns};
    const PackedMatrix packed(weights);
    const Product product{result.data(), shape.columns};
    return gigaflops(shape, [&] {
        if (shape.is_gradient) {
            multiply(Matrix{left.data(), shape.depth, shape.rows, shape.rows}.transposed(), weights,
                     product);
        } else {
            multiply({left.data(), shape.rows, shape.depth, shape.depth}, packed, product);
        }
    });
}

double time_onednn(const Shape& shape, dnnl::memory::data_type type, Floats& left, Floats& right,
                   Floats& result) {
    using Memory = dnnl::memory;
    using Tag = Memory::format_tag;
    const dnnl::engine engine(dnnl::engine::kind::cpu, 0);
    dnnl::stream stream(engine);
    const auto layout = [](std::size_t rows, std::size_t columns, Memory::data_type of, Tag tag) {
        return Memory::desc({static_cast<Memory::dim>(rows), static_cast<Memory::dim>(columns)}, of,
                            tag);
    };
    constexpr auto f32 = Memory::data_type::f32;
    const Tag order = shape.is_gradient ? Tag::ba : Tag::ab;
    Memory given_left(layout(shape.rows, shape.depth, f32, order), engine, left.data());
    Memory given_right(layout(shape.depth, shape.columns, f32, Tag::ab), engine, right.data());
    const Memory product(layout(shape.rows, shape.columns, f32, Tag::ab), engine, result.data());
    const dnnl::matmul::primitive_desc plan(
        engine, layout(shape.rows, shape.depth, type, order),
        layout(shape.depth, shape.columns, type, shape.is_gradient ? Tag::ab : Tag::any),
        product.get_desc());
    const bool rounds = type != f32;
    Memory own_left = rounds ? Memory(plan.src_desc(), engine) : given_left;
    Memory own_right(plan.weights_desc(), engine);
    const dnnl::reorder round_left(given_left, own_left);
    const dnnl::reorder round_right(given_right, own_right);
    round_right.execute(stream, given_right, own_right);
    const dnnl::matmul matmul(plan);
    const std::unordered_map<int, Memory> arguments{
        {DNNL_ARG_SRC, own_left}, {DNNL_ARG_WEIGHTS, own_right}, {DNNL_ARG_DST, product}};
    return gigaflops(shape, [&] {
        if (rounds) round_left.execute(stream, given_left, own_left);
        if (rounds && shape.is_gradient) round_right.execute(stream, given_right, own_right);
        matmul.execute(stream, arguments);
        stream.wait();
    });
}

double relative_error(const Floats& found, const Floats& exact) {
    double errors = 0;
    double squares = 0;
    for (std::size_t i = 0; i < exact.size(); ++i) {
        errors += std::pow(found[i] - exact[i], 2);
        squares += std::pow(exact[i], 2);
    }
    return std::sqrt(errors / squares);
}

void compare(const Shape& shape) {
    Floats left = random_floats(shape.rows * shape.depth);
    Floats right = random_floats((shape.depth * shape.columns) + 1);
    Floats exact(shape.rows * shape.columns);
    Floats result(exact.size());
    double theirs = time_onednn(shape, dnnl::memory::data_type::f32, left, right, exact);
    if (has_native_bf16()) {
        theirs = std::max(theirs,
                          time_onednn(shape, dnnl::memory::data_type::bf16, left, right, result));
    }
    const double ours = time_ours(shape, left, right, result);
    fmt::println("| {} | {} x {} x {} | {:.0f} | {:.0f} | {:.1f}x | {:.3f}% |", shape.use,
                 shape.rows, shape.depth, shape.columns, ours, theirs, ours / theirs,
                 100 * relative_error(result, exact));
}

} // namespace
} // namespace rostrum::generators

int main() try {
    using rostrum::generators::Shape;
    fmt::println(
        "| Product | Shape | Rostrum | oneDNN | Ratio | Our error |\n|---|---|--:|--:|--:|--:|");
    for (const Shape& shape : {Shape{"LSTM, one piece", 1, 256, 512},
                               {"LSTM, training", 18, 512, 1024},
                               {"LSTM, many pieces", 96, 512, 1024},
                               {"LSTM, weights' gradient", 1024, 256, 512, true},
                               {"Dense", 512, 128, 384},
                               {"Dense, weights' gradient", 384, 512, 128, true},
                               {"Attention logits", 64, 32, 128},
                               {"Attention mixture", 64, 128, 32},
                               {"Attention, keys' gradient", 128, 64, 32, true}}) {
        rostrum::generators::compare(shape);
    }
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
