#pragma once

#include <QStringList>

namespace gpuperch {

class Draft;
class FormPage;

/// The wizard's steps, in order. The last is the review.
[[nodiscard]] QList<FormPage *> makeWizardPages(Draft &draft, const QStringList &namespaces);

} // namespace gpuperch
