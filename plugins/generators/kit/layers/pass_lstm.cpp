#include "kit/kernels/lstm_pass.hpp"
#include "kit/layers/operation.hpp"

#include <algorithm>
#include <numeric>

namespace rostrum::generators {

/// What one direction of one layer reads. The tensors that it lacks are undefined.
struct Pass::LstmFeed {
    std::size_t cues = 0;
    torch::Tensor features{};
    torch::Tensor context{};
    torch::Tensor state{}; ///< [sequences, 2 hidden]
    bool from_rest = false;
};

namespace {

void check_lstm_input(const torch::Tensor& given, std::int64_t rows, std::int64_t columns) {
    TORCH_CHECK(given.defined() ? given.sizes().equals({rows, columns}) : columns == 0,
                "LSTM: an input is not [", rows, ", ", columns, "]");
}

/// The features' and the recurrent weights side by side, laid out for the way forth or back.
auto gate_weights(const std::shared_ptr<Layouts>& layouts, const torch::Tensor& features,
                  const torch::Tensor& recurrent, bool back) {
    // A dense layer's layouts of the same weight have variants that are small numbers.
    return Layouts::of(layouts, recurrent, back ? INT64_MIN : INT64_MAX, [&] {
        const torch::NoGradGuard no_gradients;
        const torch::Tensor joined = as_floats(torch::cat({features, recurrent}, 1));
        return PackedMatrix(back ? matrix_of(joined) : matrix_of(joined).transposed());
    });
}

/// One direction of a layer over a batch, and all that its way back reads.
struct LstmRun {
    std::vector<std::int32_t> symbols;
    std::vector<LstmPass> passes;
};

torch::Tensor side_by_side(const torch::Tensor& onward, const torch::Tensor& back) {
    return back.defined() ? torch::cat({onward, back}, 1) : onward;
}

torch::Tensor summed(const torch::Tensor& parts) {
    return parts.size(0) == 1 ? parts[0] : parts.sum(0);
}

/// cuDNN warns at every call that it has to copy weights that do not lie in one buffer, which ours
/// never do.
struct IgnoreWarnings : c10::WarningHandler {
    void process(const c10::Warning& /*warning*/) override {}
};

} // namespace

torch::Tensor Pass::lstm(const LstmImpl& layers, const torch::Tensor& features,
                         const torch::Tensor& context, const torch::Tensor& state) {
    const auto [onward, back] = lstm_directions(layers, features, context, state);
    return drop(side_by_side(onward, back), layers.shape().dropout);
}

torch::Tensor Pass::summarise(const LstmImpl& layers, std::int64_t stretch) {
    TORCH_CHECK(!is_stepping() && stretch > 0 &&
                    std::ranges::all_of(batch_.lengths,
                                        [&](std::int64_t length) { return length % stretch == 0; }),
                "summarise: it needs whole sequences that are multiples of ", stretch, " long");
    const auto [onward, back] = lstm_directions(layers, {}, {}, {});
    return side_by_side(onward.slice(0, stretch - 1, rows_, stretch),
                        back.defined() ? back.slice(0, 0, rows_, stretch) : back);
}

std::pair<torch::Tensor, torch::Tensor> Pass::lstm_directions(const LstmImpl& layers,
                                                              const torch::Tensor& features,
                                                              const torch::Tensor& context,
                                                              const torch::Tensor& state) {
    const LstmShape& shape = layers.shape();
    const std::int64_t sequences = is_stepping() ? rows_ : std::ssize(batch_.lengths);
    const std::int64_t state_width = 2 * shape.hidden;
    TORCH_CHECK(sequences > 0, "LSTM: an empty batch");
    TORCH_CHECK(!is_stepping() || !shape.bidirectional, "LSTM: a bidirectional one cannot step");
    check_lstm_input(features, rows_, shape.features);
    // Later steps remember the context and the state.
    const bool starts = position_ == 0;
    if (starts) check_lstm_input(context, sequences, shape.context);
    if (starts && state.defined())
        check_lstm_input(state, sequences, std::ssize(layers.weights()) * state_width);

    LstmFeed feed{.cues = shape.symbols > 0 ? cues_below(shape.symbols) : 0,
                  .features = shape.features > 0 ? features : torch::Tensor(),
                  .context = shape.context > 0 ? context : torch::Tensor()};
    const Tensors states = starts && state.defined() ? state.split(state_width, 1) : Tensors();
    const std::size_t directions = shape.bidirectional ? 2 : 1;
    torch::Tensor onward;
    torch::Tensor back;
    for (std::size_t index = 0; index < layers.weights().size(); ++index) {
        const LstmWeights& weights = layers.weights()[index];
        const bool reverse = index % directions == 1;
        if (index > 0 && !reverse)
            feed = {.features = drop(side_by_side(onward, back), shape.dropout)};
        if (starts) {
            feed.state =
                states.empty() ? weights.bias.new_zeros({sequences, state_width}) : states[index];
            feed.from_rest = states.empty();
        }
        (reverse ? back : onward) = is_stepping() ? lstm_step(weights, feed)
                                    : use_kernels(weights.bias)
                                        ? lstm_by_kernel(weights, feed, reverse)
                                        : lstm_by_aten(weights, feed, reverse);
    }
    return {onward, back};
}

torch::Tensor Pass::lstm_by_kernel(const LstmWeights& weights, const LstmFeed& feed, bool reverse) {
    const torch::Tensor features =
        feed.features.defined() ? as_floats(feed.features) : feed.features;
    const torch::Tensor table = as_floats(weights.table);
    const torch::Tensor bias = feed.context.defined()
                                   ? dense(feed.context, Dense{weights.context, weights.bias})
                                   : as_floats(weights.bias);
    const torch::Tensor state = as_floats(feed.state);
    const auto run = std::make_shared<LstmRun>();
    if (feed.cues > 0) run->symbols = batch_.inputs.symbols;
    const LstmPass::Inputs inputs{.feature_width = extent(weights.features, 1),
                                  .hidden = extent(weights.recurrent, 1),
                                  .symbols_per_row = feed.cues,
                                  .symbols = run->symbols.data(),
                                  .table = numbers_of(table),
                                  .features = numbers_of(features),
                                  .bias = numbers_of(bias),
                                  .state = numbers_of(state),
                                  .bias_stride = feed.context.defined() ? extent(bias, 1) : 0,
                                  .from_rest = feed.from_rest};
    const std::vector<std::int64_t>& lengths = batch_.lengths;
    std::vector<std::size_t> first_rows(lengths.size());
    std::exclusive_scan(lengths.begin(), lengths.end(), first_rows.begin(), std::size_t{0});
    for (const std::vector<std::size_t>& hand : deal_to_threads(lengths, free_threads())) {
        std::vector<LstmPass::Sequence> sequences;
        sequences.reserve(hand.size());
        for (const std::size_t i : hand)
            sequences.push_back({i, first_rows[i], static_cast<std::size_t>(lengths[i])});
        run->passes.emplace_back(std::move(sequences), reverse, inputs);
    }
    const auto forth = gate_weights(layouts_, weights.features, weights.recurrent, false);
    torch::Tensor output = blank(rows_, weights.recurrent.size(1));
    in_parallel(run->passes.size(), [&, for_back = is_recording()](std::size_t pass) {
        run->passes[pass].forward(*forth, for_back, numbers_of(output));
    });
    if (!is_recording()) return output;

    const Tensors read{table, weights.features, weights.recurrent, features, bias, state};
    const auto way_back = [run, layouts = layouts_](const torch::Tensor& d_output,
                                                    const Tensors& saved) {
        const std::int64_t passes = std::ssize(run->passes);
        const std::int64_t gates = saved[2].size(0);
        const std::int64_t width = saved[1].size(1);
        const torch::Tensor d_tables = torch::zeros({passes, saved[0].size(0), gates});
        const torch::Tensor d_weights = torch::zeros({passes, gates, width + saved[2].size(1)});
        const torch::Tensor d_features = torch::empty({d_output.size(0), width});
        // Each sequence has a bias of its own, or else each pass sums its part of the one.
        const bool shared = saved[4].dim() == 1;
        const torch::Tensor d_bias = torch::zeros({shared ? passes : saved[4].size(0), gates});
        const torch::Tensor d_state = torch::empty(saved[5].sizes());
        const auto back = gate_weights(layouts, saved[1], saved[2], true);
        in_parallel(run->passes.size(), [&](std::size_t pass) {
            const auto part = static_cast<std::int64_t>(pass);
            run->passes[pass].backward(*back, numbers_of(d_output),
                                       {.table = numbers_of(d_tables[part]),
                                        .features = numbers_of(d_features),
                                        .bias = numbers_of(d_bias[shared ? part : 0]),
                                        .state = numbers_of(d_state),
                                        .weights = numbers_of(d_weights[part])});
        });
        const Tensors sides = summed(d_weights).split_with_sizes({width, saved[2].size(1)}, 1);
        return Tensors{
            summed(d_tables), sides[0], sides[1], d_features, shared ? summed(d_bias) : d_bias,
            d_state};
    };
    Tensors saved = read;
    saved.push_back(output);
    return record(output, read, saved, way_back);
}

torch::Tensor Pass::lstm_by_aten(const LstmWeights& weights, const LstmFeed& feed, bool reverse) {
    check_interrupt();
    const torch::TensorOptions options = weights.bias.options();
    // Autocast would give cuDNN fp16, in which small gradients vanish. In fp32 it uses TF32.
    const c10::impl::ExcludeDispatchKeyGuard full_precision(c10::autocast_dispatch_keyset);
    const std::int64_t sequences = std::ssize(batch_.lengths);
    const std::int64_t steps = std::ranges::max(batch_.lengths);
    const std::int64_t hidden = weights.recurrent.size(1);
    // Padding follows the rows, so it cannot reach them.
    const torch::Tensor places =
        padded_places(batch_.lengths, 1, sequences, reverse, options.device());

    // All inputs go side by side. Column 0 stands for no symbol, and has weights of zero.
    Tensors inputs{torch::zeros({rows_, weights.table.size(0) + 1}, options)};
    Tensors from_inputs{torch::zeros({4 * hidden, 1}, options), weights.table.t()};
    if (feed.cues > 0) {
        const torch::Tensor symbols =
            upload(torch::tensor(batch_.inputs.symbols, torch::kLong), options.device())
                .view({rows_, -1});
        inputs[0].scatter_add_(1, (symbols + 1).clamp_min(0),
                               torch::ones(symbols.sizes(), options));
    }
    if (feed.features.defined()) {
        inputs.push_back(feed.features.to(options));
        from_inputs.push_back(weights.features);
    }
    if (feed.context.defined()) {
        inputs.push_back(feed.context.to(options).index_select(0, places.remainder(sequences)));
        from_inputs.push_back(weights.context);
    }
    const torch::Tensor rows = torch::cat(inputs, 1);
    const torch::Tensor padded =
        torch::zeros({steps * sequences, rows.size(1)}, options).index_copy(0, places, rows);
    const Tensors state = feed.state.to(options).unsqueeze(0).chunk(2, 2);

    IgnoreWarnings handler;
    const c10::WarningUtils::WarningHandlerGuard guard(&handler);
    const torch::Tensor output = std::get<0>(torch::lstm(
        padded.view({steps, sequences, -1}), {state[0].contiguous(), state[1].contiguous()},
        {torch::cat(from_inputs, 1), weights.recurrent, weights.bias,
         torch::zeros_like(weights.bias)},
        /*has_biases=*/true, /*num_layers=*/1, /*dropout=*/0, /*train=*/is_recording(),
        /*bidirectional=*/false, /*batch_first=*/false));
    return output.reshape({-1, hidden}).index_select(0, places);
}

torch::Tensor Pass::lstm_step(const LstmWeights& weights, const LstmFeed& feed) {
    const std::int64_t hidden = weights.recurrent.size(1);
    const std::int64_t features = weights.features.size(1);
    // A row holds room for the features, then the output and the cell of the last step.
    torch::Tensor& state = memory();
    torch::Tensor& own_bias = memory();
    if (!state.defined()) {
        state = torch::cat({feed.state.new_zeros({rows_, features}), feed.state}, 1);
        if (feed.context.defined())
            own_bias = dense(feed.context, Dense{weights.context, weights.bias});
    }
    const torch::Tensor& bias = own_bias.defined() ? own_bias : weights.bias;

    if (!use_kernels(weights.bias)) {
        const Tensors parts = state.split_with_sizes({features, hidden, hidden}, 1);
        torch::Tensor sums = torch::addmm(bias, parts[1], weights.recurrent.t());
        if (feed.cues > 0) sums += embed({weights.table});
        if (features > 0) sums.addmm_(feed.features, weights.features.t());
        const Tensors gates = sums.sigmoid().chunk(4, 1);
        parts[2].mul_(gates[1]).addcmul_(gates[0], sums.narrow(1, 2 * hidden, hidden).tanh());
        torch::Tensor output = gates[3] * parts[2].tanh();
        parts[1].copy_(output);
        return output;
    }

    const torch::Tensor given = features > 0 ? as_floats(feed.features) : torch::Tensor();
    const std::int64_t stride = state.size(1);
    const std::size_t gates = extent(weights.recurrent, 0);
    const torch::Tensor buffer = blank(rows_, (4 * hidden) + row_padding);
    float* const rows = numbers_of(state);
    const float* const given_rows = numbers_of(given);
    const float* const table = numbers_of(weights.table);
    const Product biased{numbers_of(buffer), extent(buffer, 1), numbers_of(bias),
                         own_bias.defined() ? gates : 0};
    for (std::size_t row = 0; row < extent(state, 0); ++row) {
        std::copy_n(given_rows + (row * features), features, rows + (row * stride));
        if (feed.cues == 0) continue;
        sum_rows({std::span(batch_.inputs.symbols).subspan(row * feed.cues, feed.cues), gates},
                 table, biased.from(row, 0).base, biased.from(row, 0).data);
    }
    multiply(matrix_of(state).some_columns(0, static_cast<std::size_t>(features + hidden)),
             *gate_weights(layouts_, weights.features, weights.recurrent, false),
             feed.cues > 0 ? Product::added_to(biased.data, biased.stride) : biased);
    torch::Tensor output = blank(rows_, hidden);
    float* const outputs = numbers_of(output);
    for (std::size_t row = 0; row < extent(state, 0); ++row) {
        float* const last = rows + (row * stride) + features;
        lstm_cell({gates / 4, last + hidden, last + hidden}, biased.from(row, 0).data, last);
        std::copy_n(last, hidden, outputs + (row * hidden));
    }
    return output;
}

} // namespace rostrum::generators
