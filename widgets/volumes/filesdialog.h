#pragma once

#include "widgets/volumes/filebrowser.h"

#include <QDialog>

namespace gpuperch {

/// A window around a FileBrowser, which it takes over. It deletes itself when closed.
class FilesDialog : public QDialog
{
    Q_OBJECT

public:
    FilesDialog(FileBrowser *browser, QWidget *parent);

    void reject() override;

private:
    const FileBrowser *m_browser;
};

} // namespace gpuperch
