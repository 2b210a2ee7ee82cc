#pragma once

#include "kit/networks/network.hpp"

#include <cmath>

namespace rostrum::generators {

/// Networks that learn side by side, each by its own loss, and predict by their mean probability.
/// Each learns other accidents of a small corpus, and the mean keeps what they agree on.
class Ensemble final : public Network {
public:
    explicit Ensemble(std::vector<std::shared_ptr<Network>> members)
        : members_(std::move(members)) {
        for (std::size_t index = 0; index < members_.size(); ++index)
            add_network("member" + std::to_string(index), members_[index]);
    }

    [[nodiscard]] torch::Tensor forward(Pass& pass) const override {
        return of_each([&](const Network& member) {
                   return member.forward(pass).log_softmax(1);
               }).logsumexp(0) -
               std::log(static_cast<double>(members_.size()));
    }

    [[nodiscard]] torch::Tensor loss(Pass& pass) const override {
        return of_each([&](const Network& member) { return member.loss(pass); }).mean();
    }

private:
    [[nodiscard]] torch::Tensor
    of_each(c10::function_ref<torch::Tensor(const Network&)> get) const {
        std::vector<torch::Tensor> all;
        all.reserve(members_.size());
        for (const auto& member : members_) all.push_back(get(*member));
        return torch::stack(all);
    }

    std::vector<std::shared_ptr<Network>> members_;
};

} // namespace rostrum::generators
