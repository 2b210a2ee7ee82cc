#include "kit/layers/operation.hpp"

#include <utility>

namespace rostrum::generators {
namespace {

struct Recording : torch::CustomClassHolder {
    torch::Tensor output;
    Tensors saved;
    WayBack way_back;
    std::vector<std::size_t> defined_inputs;
};

struct FusedOperation : torch::autograd::Function<FusedOperation> {
    static torch::Tensor forward(torch::autograd::AutogradContext* context,
                                 at::TensorList /*inputs*/,
                                 const c10::intrusive_ptr<Recording>& recording) {
        context->save_for_backward(std::move(recording->saved));
        context->saved_data["recording"] = c10::IValue::make_capsule(recording);
        return std::move(recording->output);
    }

    static Tensors backward(torch::autograd::AutogradContext* context, const Tensors& gradients) {
        const auto recording = c10::static_intrusive_pointer_cast<Recording>(
            context->saved_data["recording"].toCapsule());
        Tensors all =
            recording->way_back(gradients[0].contiguous(), context->get_saved_variables());
        Tensors wanted;
        for (const std::size_t input : recording->defined_inputs)
            wanted.push_back(std::move(all[input]));
        wanted.emplace_back();
        return wanted;
    }
};

} // namespace

torch::Tensor record(const torch::Tensor& output, const Tensors& inputs, Tensors saved,
                     WayBack way_back) {
    const auto recording = c10::make_intrusive<Recording>();
    recording->output = output;
    recording->saved = std::move(saved);
    recording->way_back = std::move(way_back);
    Tensors defined;
    for (std::size_t input = 0; input < inputs.size(); ++input) {
        if (!inputs[input].defined()) continue;
        recording->defined_inputs.push_back(input);
        defined.push_back(inputs[input]);
    }
    return FusedOperation::apply(at::TensorList(defined), recording);
}

std::shared_ptr<Layouts> make_layouts() {
    return std::make_shared<Layouts>();
}

torch::Tensor padded_places(std::span<const std::int64_t> lengths, std::int64_t sequence_stride,
                            std::int64_t step_stride, bool reverse, torch::Device device) {
    std::vector<std::int64_t> places;
    for (std::int64_t first = 0; const std::int64_t length : lengths) {
        for (std::int64_t step = 0; step < length; ++step)
            places.push_back(first + ((reverse ? length - 1 - step : step) * step_stride));
        first += sequence_stride;
    }
    return upload(torch::tensor(places), device);
}

} // namespace rostrum::generators
