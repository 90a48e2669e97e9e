#pragma once

#include <cstddef>
#include <map>
#include <mutex>
#include <utility>

namespace looknext {

/// Remembers results for any thread, up to `capacity` of them; then it starts afresh. Work is done
/// outside the lock, so two threads may do the same work: it must give equal results.
template <class Key, class Value>
class Memo {
public:
    explicit Memo(std::size_t capacity) : capacity_(capacity) {}

    template <class Work>
    Value get(const Key& key, const Work& work) const {
        {
            const std::scoped_lock lock(mutex_);
            if (const auto found = known_.find(key); found != known_.end()) {
                return found->second;
            }
        }
        Value value = work();
        const std::scoped_lock lock(mutex_);
        if (known_.size() >= capacity_) {
            known_.clear();
        }
        return known_.try_emplace(key, std::move(value)).first->second;
    }

private:
    std::size_t capacity_;
    mutable std::mutex mutex_;
    mutable std::map<Key, Value> known_;
};

}  // namespace looknext
