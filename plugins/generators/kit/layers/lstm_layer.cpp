#include "kit/layers/lstm_layer.hpp"

#include "kit/kernels/lstm_pass.hpp"
#include "kit/layers/layers.hpp"
#include "kit/training/runtime.hpp"

#include <algorithm>
#include <functional>

namespace rostrum::generators {
namespace {

/// Deals the sequences out to the threads, longest first, each to the thread with the fewest rows
/// so far.
std::vector<std::vector<LstmPass::Sequence>>
deal_sequences(const std::vector<std::int64_t>& lengths) {
    std::vector<LstmPass::Sequence> sequences;
    std::size_t row = 0;
    for (const std::int64_t length : lengths) {
        sequences.push_back({sequences.size(), row, static_cast<std::size_t>(length)});
        row += sequences.back().length;
    }
    std::ranges::stable_sort(sequences, std::greater{}, &LstmPass::Sequence::length);

    std::vector<std::vector<LstmPass::Sequence>> hands(
        std::min(lengths.size(), static_cast<std::size_t>(at::get_num_threads())));
    std::vector<std::size_t> loads(hands.size());
    for (const LstmPass::Sequence& sequence : sequences) {
        const auto lightest =
            static_cast<std::size_t>(std::ranges::min_element(loads) - loads.begin());
        hands[lightest].push_back(sequence);
        loads[lightest] += sequence.length;
    }
    return hands;
}

struct SavedPasses : torch::CustomClassHolder {
    torch::Tensor symbols;
    std::vector<LstmPass> passes;
    std::int64_t sequences = 0;
};

struct FusedLayer : torch::autograd::Function<FusedLayer> {
    static torch::Tensor forward(torch::autograd::AutogradContext* context,
                                 const torch::Tensor& table, const torch::Tensor& matrix,
                                 const torch::Tensor& features, const torch::Tensor& bias,
                                 const torch::Tensor& state, const torch::Tensor& symbols,
                                 const std::vector<std::int64_t>& lengths, bool reverse) {
        const std::int64_t hidden = matrix.size(0) / 4;
        const LstmPass::Inputs inputs{.feature_width = static_cast<std::size_t>(features.size(1)),
                                      .hidden = static_cast<std::size_t>(hidden),
                                      .symbols_per_row = static_cast<std::size_t>(symbols.size(1)),
                                      .symbols = symbols.const_data_ptr<std::int32_t>(),
                                      .table = table.const_data_ptr<float>(),
                                      .features = features.const_data_ptr<float>(),
                                      .bias = bias.const_data_ptr<float>(),
                                      .state = state.const_data_ptr<float>()};
        const auto saved = c10::make_intrusive<SavedPasses>();
        saved->symbols = symbols;
        saved->sequences = bias.size(0);
        for (auto& hand : deal_sequences(lengths)) {
            saved->passes.emplace_back(std::move(hand), reverse, inputs);
        }

        const PackedMatrix weights = pack(matrix);
        torch::Tensor output = torch::empty({features.size(0), hidden});
        in_parallel(saved->passes.size(), [&](std::size_t pass) {
            saved->passes[pass].forward(weights, output.data_ptr<float>());
        });
        context->saved_data["passes"] = c10::IValue::make_capsule(saved);
        context->save_for_backward({table, matrix});
        return output;
    }

    static torch::autograd::variable_list
    backward(torch::autograd::AutogradContext* context,
             const torch::autograd::variable_list& gradients) {
        const auto saved = c10::static_intrusive_pointer_cast<SavedPasses>(
            context->saved_data["passes"].toCapsule());
        const torch::autograd::variable_list weights = context->get_saved_variables();
        const torch::Tensor& table = weights[0];
        const torch::Tensor& matrix = weights[1];
        const torch::Tensor d_output = gradients[0].contiguous();
        const std::int64_t hidden = d_output.size(1);
        const auto passes = static_cast<std::int64_t>(saved->passes.size());

        const torch::Tensor d_tables = torch::zeros({passes, table.size(0), table.size(1)});
        const torch::Tensor d_matrices = torch::zeros({passes, matrix.size(0), matrix.size(1)});
        const torch::Tensor d_features = torch::empty({d_output.size(0), matrix.size(1) - hidden});
        const torch::Tensor d_bias = torch::zeros({saved->sequences, 4 * hidden});
        const torch::Tensor d_state = torch::empty({saved->sequences, 2 * hidden});
        const PackedMatrix transposed = pack(matrix.t());
        in_parallel(saved->passes.size(), [&](std::size_t pass) {
            const auto part = static_cast<std::int64_t>(pass);
            saved->passes[pass].backward(
                transposed, d_output.const_data_ptr<float>(),
                {.table = d_tables.data_ptr<float>() + (part * table.numel()),
                 .features = d_features.data_ptr<float>(),
                 .bias = d_bias.data_ptr<float>(),
                 .state = d_state.data_ptr<float>(),
                 .weights = d_matrices.data_ptr<float>() + (part * matrix.numel())});
        });
        return {d_tables.sum(0), d_matrices.sum(0), d_features, d_bias, d_state, {}, {}, {}};
    }
};

/// cuDNN warns at every call that it has to copy weights that do not lie in one buffer, which ours
/// never do.
struct IgnoreWarnings : c10::WarningHandler {
    void process(const c10::Warning& /*warning*/) override {}
};

} // namespace

torch::Tensor fused_lstm_layer(const LstmWeights& weights, const LstmInput& input, bool reverse) {
    const torch::Tensor bias = input.context.size(1) > 0
                                   ? dense(input.context, weights.context, weights.bias)
                                   : weights.bias.expand({input.context.size(0), -1});
    return FusedLayer::apply(weights.table, weights.joined(), input.features.contiguous(),
                             bias.contiguous(), input.state.contiguous(),
                             input.symbols.contiguous(), input.lengths, reverse);
}

std::pair<torch::Tensor, torch::Tensor> plain_lstm_layer(const LstmWeights& weights,
                                                         const LstmInput& input, bool reverse) {
    check_interrupt();
    const auto sequences = static_cast<std::int64_t>(input.lengths.size());
    const std::int64_t steps = std::ranges::max(input.lengths);
    const std::int64_t hidden = weights.recurrent.size(1);

    const torch::TensorOptions options = weights.bias.options();

    // Each row's place in a padded [step, sequence] array. Padding follows the rows, so it cannot
    // reach them.
    std::vector<std::int64_t> cells;
    for (std::int64_t sequence = 0; const std::int64_t length : input.lengths) {
        for (std::int64_t step = 0; step < length; ++step) {
            cells.push_back(((reverse ? length - 1 - step : step) * sequences) + sequence);
        }
        ++sequence;
    }
    const torch::Tensor places = torch::tensor(cells).to(options.device());

    // Column 0 stands for no symbol. Its weights are zero, and it spares ATen an input of no width.
    const torch::Tensor hot = torch::zeros({places.size(0), weights.table.size(0) + 1}, options)
                                  .scatter_(1, input.symbols.to(torch::kLong) + 1, 1);
    const torch::Tensor rows = torch::cat(
        {hot, input.features, input.context.index_select(0, places.remainder(sequences))}, 1);
    const torch::Tensor padded =
        torch::zeros({steps * sequences, rows.size(1)}, options).index_copy(0, places, rows);
    const torch::Tensor from_input =
        torch::cat({torch::zeros({4 * hidden, 1}, options), weights.table.t(), weights.features,
                    weights.context},
                   1);
    const torch::Tensor state =
        input.state.reshape({sequences, 2, 1, hidden}).permute({1, 2, 0, 3}).contiguous();

    IgnoreWarnings handler;
    const c10::WarningUtils::WarningHandlerGuard guard(&handler);
    const auto [output, last_hidden, last_cell] =
        torch::lstm(padded.view({steps, sequences, -1}), {state[0], state[1]},
                    {from_input, weights.recurrent, weights.bias, torch::zeros_like(weights.bias)},
                    /*has_biases=*/true, /*num_layers=*/1, /*dropout=*/0,
                    /*train=*/torch::GradMode::is_enabled(),
                    /*bidirectional=*/false, /*batch_first=*/false);
    return {output.reshape({-1, hidden}).index_select(0, places),
            torch::cat({last_hidden[0], last_cell[0]}, 1)};
}

} // namespace rostrum::generators
