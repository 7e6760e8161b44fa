import { fileURLToPath } from 'node:url';
import tailwindcss from '@tailwindcss/vite';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

export default defineConfig({
  root: fileURLToPath(new URL('src/spa', import.meta.url)),
  plugins: [react(), tailwindcss()],
  server: { host: '127.0.0.1', proxy: { '/api/': 'http://127.0.0.1:3000' } },
  build: {
    outDir: '../../dist/spa',
    emptyOutDir: true,
    rolldownOptions: {
      // core declares its schemas beside its rules. The dashboard calls only the rules, so TypeBox and Temporal drop out.
      treeshake: {
        manualPureFunctions: ['Type', 'Described', 'Exactly', 'OneOf', 'Text'],
        moduleSideEffects: (id) => !/src\/core\/|typebox|temporal/.test(id),
      },
    },
  },
});
