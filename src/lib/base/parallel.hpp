#pragma once

#include <boost/core/noncopyable.hpp>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <mutex>

namespace relctl {

// Calls work(0) to work(count - 1), starting them in order. After an exception no more start, and
// it is thrown again once those under way have ended.
void parallel_for(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& work);

// Keeps the sum of what threads hold below a limit. A larger claim waits until it is alone.
class Budget {
public:
    explicit Budget(std::uint64_t limit) : limit_(limit) {}

    class Claim : boost::noncopyable {
    public:
        Claim(Budget& budget, std::uint64_t amount);
        ~Claim();

    private:
        Budget& budget_;
        std::uint64_t amount_;
    };

private:
    std::mutex mutex_;
    std::condition_variable freed_;
    std::uint64_t limit_;
    std::uint64_t held_ = 0;
};

}  // namespace relctl
