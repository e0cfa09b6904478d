import localFont from "next/font/local";

const geist = localFont({ src: "../node_modules/next/dist/next-devtools/server/font/geist-latin.woff2" });

export const metadata = { title: "Next shop", icons: "data:," };

export default function Layout({ children }) {
  return (
    <html lang="en">
      <body className={geist.className}>{children}</body>
    </html>
  );
}
