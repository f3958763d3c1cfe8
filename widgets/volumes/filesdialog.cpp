#include "widgets/volumes/filesdialog.h"

#include "base/text.h"
#include "widgets/look/controls.h"

namespace gpuperch {

FilesDialog::FilesDialog(FileBrowser *browser, QWidget *parent) : QDialog(parent), m_browser(browser)
{
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(Tr::tr("Files on %1").arg(browser->title()));
    resizeWithinScreen(this, {880, 560});
    fill(this, column({browser}));
    browser->show();
}

void FilesDialog::reject()
{
    if (m_browser->isCopying())
        confirm(this, Tr::tr("Stop copying and close?"), Tr::tr("Stop"), [this] { QDialog::reject(); });
    else
        QDialog::reject();
}

} // namespace gpuperch
