#include "experiments/run/inventory.hpp"

#include <algorithm>

#include "data/pictures.hpp"
#include "experiments/run/in_order.hpp"
#include "experiments/subjects/task_sets.hpp"

namespace looknext {
namespace {

/// An Inventory in the making, of one batch or of all.
class Collector {
public:
    void add_task(const Inventory::Task& task) {
        constexpr std::size_t most_prepared = 10'000;
        if (inventory.tasks.size() < most_prepared &&
            task_keys_.insert(TaskSets::key(*task.subject, *task.scene)).second) {
            inventory.tasks.push_back(task);
        }
    }

    void add_member(const Inventory::Member& member) {
        if (!inventory.members.empty() && inventory.members.back().label != member.label) {
            settings_of_subject_.clear();
        }
        if (settings_of_subject_.insert(member.factors).second) {
            inventory.members.push_back(member);
        }
    }

    void add_display(const Display& display) {
        inventory.practice.add(display);
        for (const Appearance& type : display.item_types) {
            inventory.pictures.insert(type.picture);
        }
        for (std::string& picture : pictures_of(*display.scene)) {
            inventory.pictures.insert(std::move(picture));
        }
    }

    void add(const Inventory& part) {
        inventory.practice.add(part.practice);
        std::ranges::for_each(part.tasks, [&](const Inventory::Task& task) { add_task(task); });
        std::ranges::for_each(part.members,
                              [&](const Inventory::Member& member) { add_member(member); });
        inventory.pictures.insert(part.pictures.begin(), part.pictures.end());
    }

    Inventory inventory;

private:
    std::set<std::string> task_keys_;
    std::set<std::vector<std::string>> settings_of_subject_;
};

}  // namespace

Inventory take_inventory(const TrialPlan& plan, const Displays& displays, const Subjects& subjects,
                         const std::function<void(const PlannedTrial&, const Display&)>& check,
                         const Monitor& monitor) {
    Collector all;
    std::ranges::copy_if(subjects.variables_used(),
                         std::back_inserter(all.inventory.member_factors),
                         [&](const std::string& name) { return holds(plan.factors, name); });
    Progress progress(monitor, "checking", plan.size());
    work_in_order({0, plan.size()}, [&](TrialRange range) {
        Collector batch;
        for (std::size_t index = range.first; index < range.end; ++index) {
            const PlannedTrial trial = plan.trial(index);
            const std::shared_ptr<const Display> display = displays.of(trial);
            const std::shared_ptr<const VirtualSubject> subject =
                subjects.of(trial.subject, trial.variables);
            check(trial, *display);
            batch.add_display(*display);
            batch.add_task({subject, display->scene});
            batch.add_member(
                {trial.subject, trial.texts(all.inventory.member_factors), subject->population});
        }
        progress.advance(range.end - range.first);
        return [&all, part = std::move(batch.inventory)] { all.add(part); };
    });
    all.inventory.pictures.erase("");
    return std::move(all.inventory);
}

Table subject_table(const Inventory& inventory, std::uint64_t seed) {
    std::set<const Population*> populations;
    std::vector<std::string> varied;
    for (const Inventory::Member& member : inventory.members) {
        if (populations.insert(member.population.get()).second) {
            add_new(varied, member.population->varied());
        }
    }
    Names columns = concat(concat({"subject"}, inventory.member_factors), {"observer"});
    for (const std::string& name : varied) {
        columns.push_back("observer." + name);
    }
    Table table(columns, Table::Precision::exact);
    for (const Inventory::Member& member : inventory.members) {
        const ParameterSet parameters = member.population->draw(seed, member.label);
        Table::Row row{member.population->kind->name};
        for (const std::string& name : varied) {
            row.emplace_back(parameters.has(name) ? parameters.number(name) : missing);
        }
        table.add(concat({member.label}, member.factors), row);
    }
    return table;
}

}  // namespace looknext
