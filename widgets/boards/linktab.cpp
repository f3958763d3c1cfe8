#include "widgets/boards/linktab.h"

#include "widgets/look/controls.h"

#include <QDesktopServices>
#include <Qt>

namespace gpuperch {

LinkTab::LinkTab(const SavedLink &link) : m_url(link.url)
{
    QLabel *address = makeParagraph(m_url, role::muted);
    QPushButton *reload = makeIconButton(u"arrow-clockwise"_s, Tr::tr("Reload the page"));
    QPushButton *browser = makeButton(Tr::tr("Open in browser"), role::flat, icon(u"muted/box-arrow-up-right"_s));
    reload->setShortcut(QKeySequence::Refresh);
    connect(reload, &QPushButton::clicked, this, [this] { m_view->reload(); });
    connect(browser, &QPushButton::clicked, this, [this] { QDesktopServices::openUrl(QUrl(m_url)); });

    QHBoxLayout *header = row({address, reload, browser}, 6);
    header->setStretchFactor(address, 1);
    fill(this, column({fill(new QWidget, header, 16, 4), makeRule()}, 0));
    setFocusPolicy(Qt::TabFocus);
}

// A tab that came back after a restart should not start the browser engine before it is looked at.
void LinkTab::showEvent(QShowEvent *event)
{
    QWidget::showEvent(event);
    if (m_view)
        return;
    m_view = new BoardView(QUrl(m_url));
    static_cast<QVBoxLayout *>(layout())->addWidget(m_view, 1);
    m_view->setServerAnswering(true);
}

} // namespace gpuperch
