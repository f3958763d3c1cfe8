#pragma once

#include "widgets/wizard/capacityeditors.h"

#include <QStringList>

namespace gpuperch {

class Draft;
class FormPage;

/// Creates the wizard's steps, in order. The last is the review.
[[nodiscard]] QList<FormPage *> makeWizardPages(Draft &draft, const QStringList &namespaces,
                                                const std::shared_ptr<Occupancy> &occupancy);

} // namespace gpuperch
