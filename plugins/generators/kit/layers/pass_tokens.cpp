// The operations that read the batch's cues, positions, echoes or targets.
#include "kit/layers/operation.hpp"

#include <algorithm>

namespace rostrum::generators {

torch::Tensor Pass::embed(const Embedding& embedding, double cue_dropout) {
    const torch::Tensor& table = embedding.table;
    const std::size_t cues = cues_below(table.size(0));
    std::vector<std::int32_t> kept;
    float scale = embedding.scale;
    if (seed_ && cue_dropout > 0) {
        kept = batch_.inputs.symbols;
        std::vector<float> mask(kept.size(), 1);
        drop_out(mask.data(), mask.size(), {static_cast<float>(cue_dropout), next_seed()}, nullptr,
                 mask.data());
        for (std::size_t i = 0; i < kept.size(); ++i) kept[i] = mask[i] > 0 ? kept[i] : no_token;
        scale /= static_cast<float>(1 - cue_dropout);
    }
    const std::vector<std::int32_t>& symbols = kept.empty() ? batch_.inputs.symbols : kept;

    if (!use_kernels(table)) {
        const torch::Tensor rows = upload(torch::tensor(symbols), table.device()).view({rows_, -1});
        return (torch::embedding(table, rows.clamp_min(0)) * (rows >= 0).unsqueeze(2)).sum(1) *
               scale;
    }
    const std::size_t width = extent(table, 1);
    const torch::Tensor values = as_floats(table);
    torch::Tensor sums = blank(rows_, table.size(1));
    const Matrix from = matrix_of(values);
    float* const to = numbers_of(sums);
    for (std::size_t row = 0; row < extent(sums, 0); ++row) {
        sum_rows({std::span(symbols).subspan(row * cues, cues), width, scale}, from.data, nullptr,
                 to + (row * width));
    }
    if (!is_recording()) return sums;
    return record(sums, {values}, {},
                  [=, sizes = table.sizes().vec()](const torch::Tensor& gradient, const Tensors&) {
                      const torch::Tensor d_table = torch::zeros(sizes);
                      const Matrix terms = matrix_of(gradient);
                      float* const d_rows = numbers_of(d_table);
                      for (std::size_t row = 0; row < terms.rows; ++row) {
                          add_to_rows({std::span(symbols).subspan(row * cues, cues), width, scale},
                                      terms.data + (row * width), d_rows);
                      }
                      return Tensors{d_table};
                  });
}

torch::Tensor Pass::add_sinusoids(const torch::Tensor& x, double scale) {
    check_rows(x, "add_sinusoids");
    TORCH_CHECK(x.size(1) % 2 == 0, "add_sinusoids: the width must be even");
    std::vector<float> positions;
    if (is_stepping()) positions.push_back(static_cast<float>(position_));
    for (std::size_t i = 0; i < batch_.lengths.size(); ++i) {
        for (std::int64_t step = 0; step < batch_.lengths[i]; ++step)
            positions.push_back(static_cast<float>(batch_.first_positions[i] + step));
    }
    const torch::Tensor frequencies = torch::logspace(0, -4, x.size(1) / 2, 10, x.device());
    const torch::Tensor angles =
        upload(torch::tensor(positions), x.device()).unsqueeze(1) * frequencies;
    return torch::add(x, torch::cat({angles.sin(), angles.cos()}, 1), scale);
}

torch::Tensor Pass::add_echo(const torch::Tensor& outputs, std::int64_t vocabulary) {
    check_rows(outputs, "add_echo");
    const Tokens& echoes = batch_.inputs.echoes;
    TORCH_CHECK(outputs.size(1) > vocabulary && std::ssize(echoes) == rows_ &&
                    std::ranges::max(echoes) < vocabulary,
                "add_echo: it needs one output more than there are tokens");
    if (!use_kernels(outputs)) {
        const torch::Tensor tokens = upload(torch::tensor(echoes), outputs.device()).unsqueeze(1);
        const torch::Tensor is_echo = tokens == torch::arange(vocabulary, tokens.options());
        return outputs.narrow(1, 0, vocabulary) + (is_echo * outputs.narrow(1, vocabulary, 1));
    }
    const torch::Tensor x = as_floats(outputs);
    const std::int64_t width = x.size(1);
    torch::Tensor logits = blank(rows_, vocabulary);
    const float* from = numbers_of(x);
    for (float* to = numbers_of(logits); const Token echo : echoes) {
        std::copy_n(from, vocabulary, to);
        if (echo != no_token) to[echo] += from[vocabulary];
        from += width;
        to += vocabulary;
    }
    if (!is_recording()) return logits;
    return record(logits, {x}, {}, [=](const torch::Tensor& gradient, const Tensors&) {
        const torch::Tensor dx = torch::constant_pad_nd(gradient, {0, width - vocabulary});
        for (float* row = numbers_of(dx); const Token echo : echoes) {
            if (echo != no_token) row[vocabulary] = row[echo];
            row += width;
        }
        return Tensors{dx};
    });
}

torch::Tensor Pass::nll(const torch::Tensor& logits) {
    check_rows(logits, "forward");
    const Tokens& targets = batch_.targets;
    TORCH_CHECK(std::ssize(targets) == rows_ && std::ranges::min(targets) >= 0 &&
                    std::ranges::max(targets) < logits.size(1),
                "the network gives ", logits.size(1), " logits, and a target is not among them");
    if (!use_kernels(logits)) {
        return torch::cross_entropy_loss(
            logits, upload(torch::tensor(targets, torch::kLong), logits.device()), {},
            at::Reduction::Sum);
    }
    const torch::Tensor x = as_floats(logits);
    const Matrix rows = matrix_of(x);
    const torch::Tensor slopes = blank(rows_, x.size(1));
    float* const d_rows = numbers_of(slopes);
    double nats = 0;
    for (std::size_t row = 0; row < rows.rows; ++row) {
        const std::size_t first = row * rows.columns;
        nats += cross_entropy({rows.data + first, rows.columns},
                              static_cast<std::size_t>(targets[row]), d_rows + first);
    }
    torch::Tensor total = torch::scalar_tensor(nats, torch::kDouble);
    if (!is_recording()) return total;
    return record(total, {x}, {slopes}, [](const torch::Tensor& gradient, const Tensors& saved) {
        return Tensors{saved[0] * gradient};
    });
}

} // namespace rostrum::generators
