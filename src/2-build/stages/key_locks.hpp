#pragma once

#include <boost/core/noncopyable.hpp>
#include <condition_variable>
#include <set>
#include <string>

namespace relctl {

// Lets one thread at a time work on a key, so that two cores that need one stage run it once.
class KeyLocks {
public:
    class Lock : boost::noncopyable {
    public:
        Lock(KeyLocks& locks, std::string key) : locks_(locks), key_(std::move(key)) {
            std::unique_lock lock(locks_.mutex_);
            locks_.released_.wait(lock, [&] { return locks_.held_.insert(key_).second; });
        }
        ~Lock() {
            const std::scoped_lock lock(locks_.mutex_);
            locks_.held_.erase(key_);
            locks_.released_.notify_all();
        }

    private:
        KeyLocks& locks_;
        std::string key_;
    };

private:
    std::mutex mutex_;
    std::condition_variable released_;
    std::set<std::string> held_;
};

}  // namespace relctl
