#include "base/parallel.hpp"

#include <atomic>
#include <thread>
#include <vector>

#include "base/interrupt.hpp"

namespace relctl {

void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work) {
    std::atomic<std::size_t> next{0};
    std::mutex mutex;
    std::exception_ptr failure;
    const auto drain = [&] {
        try {
            for (std::size_t index = next++; index < count; index = next++) {
                throw_if_interrupted();
                work(index);
            }
        } catch (...) {
            next = count;
            const std::scoped_lock lock(mutex);
            if (!failure) failure = std::current_exception();
        }
    };
    {
        std::vector<std::jthread> helpers;
        for (std::size_t i = 1; i < std::min(threads, count); ++i) helpers.emplace_back(drain);
        drain();
    }
    if (failure) std::rethrow_exception(failure);
}

Budget::Claim::Claim(Budget& budget, std::uint64_t amount) : budget_(budget), amount_(amount) {
    std::unique_lock lock(budget_.mutex_);
    budget_.freed_.wait(lock,
                        [&] { return budget_.held_ == 0 || budget_.held_ + amount_ <= budget_.limit_; });
    budget_.held_ += amount_;
}

Budget::Claim::~Claim() {
    const std::scoped_lock lock(budget_.mutex_);
    budget_.held_ -= amount_;
    budget_.freed_.notify_all();
}

}  // namespace relctl
