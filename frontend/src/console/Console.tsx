import "./i18n";
import "./styles/console.css";
import "./styles/figures.css";
import "./styles/tables.css";

import { useQuery } from "@tanstack/react-query";
import {
  ChartColumn,
  Download,
  Gauge,
  Gift,
  Lock,
  ReceiptText,
  ScrollText,
  ShieldCheck,
  Tags,
  TriangleAlert,
  Undo2,
} from "lucide-react";
import { useTranslation } from "react-i18next";
import { Link, NavLink, Route, Routes } from "react-router";

import { meQuery } from "../api/queries";
import { NotFoundPage } from "../pages/DeadEnds";
import { Loaded, Message } from "../ui/states";
import { AttentionPage } from "./attention/AttentionPage";
import { CachesPage } from "./CachesPage";
import { CataloguePage } from "./catalogue/CataloguePage";
import { DownloadsPage } from "./DownloadsPage";
import { BatchPage } from "./grants/BatchPage";
import { GrantsPage } from "./grants/GrantsPage";
import { LogPage } from "./LogPage";
import { OrderPage } from "./orders/OrderPage";
import { OrdersPage } from "./orders/OrdersPage";
import { RefundsPage } from "./orders/RefundsPage";
import { SearchBox, SearchPage } from "./orders/Search";
import { OverviewPage } from "./OverviewPage";
import { Announcer } from "./parts/Announcer";

const SECTIONS = [
  { name: "overview", path: "", Icon: ChartColumn, Page: OverviewPage },
  { name: "orders", path: "/orders", Icon: ReceiptText, Page: OrdersPage },
  { name: "refunds", path: "/refunds", Icon: Undo2, Page: RefundsPage },
  { name: "attention", path: "/attention", Icon: TriangleAlert, Page: AttentionPage },
  { name: "catalogue", path: "/catalogue", Icon: Tags, Page: CataloguePage },
  { name: "grants", path: "/grants", Icon: Gift, Page: GrantsPage },
  { name: "downloads", path: "/downloads", Icon: Download, Page: DownloadsPage },
  { name: "caches", path: "/caches", Icon: Gauge, Page: CachesPage },
  { name: "log", path: "/log", Icon: ScrollText, Page: LogPage },
] as const;

/** The server refuses everyone else; this only spares them a page of errors. */
export function Console() {
  const { t } = useTranslation();
  return (
    <Loaded query={useQuery(meQuery)}>
      {({ operator, operator_needs_totp }) =>
        operator_needs_totp ? (
          <Message icon={ShieldCheck} title={t("console.needsTotp.title")} text={t("console.needsTotp.text")}>
            <Link className="button primary" to="/account">
              {t("console.needsTotp.go")}
            </Link>
          </Message>
        ) : operator ? (
          <Sections />
        ) : (
          <Message icon={Lock} title={t("console.locked.title")} text={t("console.locked.text")} />
        )
      }
    </Loaded>
  );
}

function Sections() {
  const { t } = useTranslation();
  return (
    <div className="console">
      <nav aria-label={t("nav.console")}>
        {SECTIONS.map(({ name, path, Icon }) => (
          <NavLink key={name} to={`/console${path}`} end={!path}>
            <Icon /> {t(`console.${name}.title`)}
          </NavLink>
        ))}
      </nav>
      <Announcer>
        <SearchBox />
        <Routes>
          {SECTIONS.map(({ name, path, Page }) => (
            <Route key={name} path={path} element={<Page />} />
          ))}
          <Route path="search" element={<SearchPage />} />
          <Route path="orders/:orderNo" element={<OrderPage />} />
          <Route path="grants/:id" element={<BatchPage />} />
          <Route path="*" element={<NotFoundPage />} />
        </Routes>
      </Announcer>
    </div>
  );
}
