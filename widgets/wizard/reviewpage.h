#pragma once

#include <QString>

namespace gpuperch {

class Draft;
class FormPage;

/// Describes the volumes that the plan has added to those that the user chose. It is empty if there are none.
[[nodiscard]] QString addedStorageText(const Draft &draft);

/// Creates the last page, which says in plain words what will run, above the objects that will be created.
[[nodiscard]] FormPage *makeReviewPage(Draft &draft);

} // namespace gpuperch
