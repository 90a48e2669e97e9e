#include "model/perception/workspace.hpp"

#include <mutex>

#include "core/memo.hpp"

namespace looknext::perception {
namespace {

// A run needs up to three radii for each f_map and k.
constexpr int shared_fields = 8;
constexpr int fields_per_thread = 4;

}  // namespace

// Whichever thread first needs a table builds it, and the others wait.
class Geometry {
public:
    explicit Geometry(const Field& field) : field_(field) {}

    const Grid& grid() {
        std::call_once(grid_built_, [this] { grid_.emplace(field_); });
        return *grid_;
    }
    const Wiring& wiring() {
        std::call_once(wiring_built_, [this] { wiring_.emplace(field_); });
        return *wiring_;
    }

private:
    Field field_;
    std::once_flag grid_built_;
    std::once_flag wiring_built_;
    std::optional<Grid> grid_;
    std::optional<Wiring> wiring_;
};

Retina::Retina(const Field& field) {
    static const Memo<Field, std::shared_ptr<Geometry>> known(shared_fields);
    geometry_ = known.get(field, [&] { return std::make_shared<Geometry>(field); });
}

const Grid& Retina::grid() const {
    return geometry_->grid();
}

Pyramid& Retina::pyramid() {
    return pyramid_ ? *pyramid_ : pyramid_.emplace(geometry_->wiring());
}

Workspace& Workspace::of_this_thread() {
    thread_local Workspace workspace;
    return workspace;
}

Retina& Workspace::retina(const Field& field) {
    auto found =
        std::ranges::find(recent_, field, [](const auto& held) { return held->grid().field; });
    if (found == recent_.end()) {
        if (recent_.size() == fields_per_thread) {
            recent_.pop_back();
        }
        found = recent_.insert(recent_.end(), std::make_unique<Retina>(field));
    }
    std::rotate(recent_.begin(), found, found + 1);
    return *recent_.front();
}

}  // namespace looknext::perception
