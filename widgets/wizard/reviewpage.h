#pragma once

namespace gpuperch {

class Draft;
class FormPage;

/// Creates the last page, which says in plain words what will run, above the objects that will be created.
[[nodiscard]] FormPage *makeReviewPage(Draft &draft);

} // namespace gpuperch
