#pragma once

#include <cstddef>
#include <future>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <utility>

namespace looknext::raster {

/// Keeps the most recently used values within a budget of bytes, for any thread. Threads that ask
/// for the same key at once share the work of making it. A failure is not kept.
template <class Key, class Value>
class RecentCache {
public:
    using Pointer = std::shared_ptr<const Value>;
    using Measure = std::size_t (*)(const Value&);

    RecentCache(std::size_t budget_bytes, Measure bytes_of)
        : budget_bytes_(budget_bytes), bytes_of_(bytes_of) {}

    template <class Make>
    Pointer get(const Key& key, const Make& make) {
        std::unique_lock lock(mutex_);
        const auto [entry, is_new] = entries_.try_emplace(key);
        if (!is_new) {
            if (entry->second.bytes > 0) {
                by_age_.splice(by_age_.end(), by_age_, entry->second.age);
            }
            const std::shared_future<Pointer> value = entry->second.value;
            lock.unlock();
            return value.get();
        }
        std::promise<Pointer> promise;
        entry->second.value = promise.get_future();
        lock.unlock();
        Pointer value;
        try {
            value = std::make_shared<const Value>(make());
        } catch (...) {
            promise.set_exception(std::current_exception());
            lock.lock();
            entries_.erase(entry);
            throw;
        }
        promise.set_value(value);
        lock.lock();
        entry->second.bytes = bookkeeping_bytes + bytes_of_(*value);
        entry->second.age = by_age_.insert(by_age_.end(), &entry->first);
        used_bytes_ += entry->second.bytes;
        while (used_bytes_ > budget_bytes_ && by_age_.size() > 1) {
            const auto oldest = entries_.find(*by_age_.front());
            used_bytes_ -= oldest->second.bytes;
            by_age_.pop_front();
            entries_.erase(oldest);
        }
        return value;
    }

private:
    static constexpr std::size_t bookkeeping_bytes = 512;
    struct Entry {
        std::shared_future<Pointer> value;
        std::size_t bytes = 0;  ///< zero while the value is being made
        typename std::list<const Key*>::iterator age;
    };

    std::size_t budget_bytes_;
    Measure bytes_of_;
    std::mutex mutex_;
    std::map<Key, Entry> entries_;
    std::list<const Key*> by_age_;
    std::size_t used_bytes_ = 0;
};

}  // namespace looknext::raster
