#pragma once

#include <memory>

class QWidget;

// The parts of the wizard that follow the live cluster. Without an occupancy they stay hidden.
namespace gpuperch {

class Draft;
class FormPage;
class Occupancy;

/// Adds editors for the cluster's GPU models, queues and priorities. Each is shown only if there is a choice.
void addCapacityEditors(FormPage *page, Draft &draft, const std::shared_ptr<Occupancy> &occupancy);

/// Creates a widget that says whether the job would start now, and the smallest changes that would help.
[[nodiscard]] QWidget *makeForecast(Draft &draft, const std::shared_ptr<Occupancy> &occupancy);

} // namespace gpuperch
