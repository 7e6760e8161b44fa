// Closing a sheet takes back the history entries that its links made, so that Back does not open it again.
import { useLayoutEffect, useRef } from 'react';
import { type Location, useLocation, useNavigate, useNavigationType } from 'react-router';
import { hasSheet, withSheet } from './sheet-links.tsx';
import { visitAt } from './visits.ts';

const showsSheet = ({ search }: Location): boolean => hasSheet(new URLSearchParams(search));
const pageBehind = ({ pathname, search }: Location): string => pathname + withSheet(new URLSearchParams(search));

/** It counts entries as they are made, so it belongs in a component that is there before any sheet. */
export function useCloseSheet(): () => void {
  const location = useLocation();
  const how = useNavigationType();
  const navigate = useNavigate();
  const previous = useRef(location);
  const isClosing = useRef(false);

  useLayoutEffect(() => {
    const from = previous.current;
    if (from === location) return;
    previous.current = location;
    const wasClosing = isClosing.current;
    isClosing.current = false;
    if (!showsSheet(location) || pageBehind(from) !== pageBehind(location)) return;
    if (how !== 'POP') visitAt(location).sheetsDeep = (visitAt(from).sheetsDeep ?? 0) + Number(how === 'PUSH');
    // The first sheet came by its address, so no entry lies behind it.
    else if (wasClosing) void navigate(pageBehind(location), { replace: true });
  }, [location, how, navigate]);

  return () => {
    // Going back takes a moment, and a second Escape must not go back twice.
    if (isClosing.current) return;
    isClosing.current = true;
    const { sheetsDeep } = visitAt(location);
    void (sheetsDeep ? navigate(-sheetsDeep) : navigate(pageBehind(location), { replace: true }));
  };
}
